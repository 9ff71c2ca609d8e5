// All that the command line and the service use of the engine.
export { listBases } from './bases/bases.ts';
export type { Context } from './context.ts';
export { drillMirror } from './drill/drill.ts';
export { listChanges, listSnapshots, listVersions } from './history/browse.ts';
export { pruneMirror } from './history/tidy.ts';
export { addMirror, openMirror } from './manage/add.ts';
export { configurationOf, configure } from './manage/configure.ts';
export type { Configuration } from './mirror/configuration.ts';
export { excludedInCopy } from './history/excluded.ts';
export { discardEdits, listEdits, setPaused, setPinned } from './manage/controls.ts';
export { defaultHome, mirrorNames } from './mirror/registry.ts';
export { removeMirror } from './manage/remove.ts';
export { mirrorStatus, mirrorStatuses } from './status/status.ts';
export {
  type ApplyOptions,
  applyPlan,
  exportPlan,
  importSheets,
  mergeSheets,
  planReconcile,
  SheetFaults,
  splitPlan,
} from './reconcile/reconcile.ts';
export { restoreMirror } from './restore/restore.ts';
export { syncMirror } from './sync/sync.ts';
export { verifyMirror } from './verify/verify.ts';
