// All that the command line and the service use of the engine.
export { listBases } from './bases/bases.ts';
export type { Context } from './context.ts';
export { drillMirror } from './drill/drill.ts';
export { listChanges, listSnapshots, listVersions } from './history/browse.ts';
export { pruneMirror } from './history/tidy.ts';
export { addMirror, openMirror } from './mirror/add.ts';
export { type Configuration, configurationOf, configure, excludedInCopy } from './mirror/configure.ts';
export { discardEdits, listEdits, setPaused, setPinned } from './mirror/controls.ts';
export { defaultHome, mirrorNames } from './mirror/registry.ts';
export { removeMirror } from './mirror/remove.ts';
export { mirrorStatus, mirrorStatuses } from './mirror/status.ts';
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
