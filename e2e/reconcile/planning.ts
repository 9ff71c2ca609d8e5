import { examine, type ExamineOptions } from '../../electron/engine/reconcile/plan/examine.ts';
import type { TestMirror } from '../rig/mirror.ts';

/** A plan, with each row's rule by path. `during` holds what to do, once, as a phase of planning begins. */
export async function planOf(
  mirror: TestMirror,
  options: ExamineOptions = {},
  during: Record<string, () => unknown> = {},
) {
  const onProgress = ({ phase }: { phase: string }) => {
    during[phase]?.();
    during[phase] = () => undefined;
  };
  const findings = await examine(mirror.name, options, { home: mirror.home, onProgress });
  const rows = Object.fromEntries(findings.items.map(({ row }) => [row.path, row]));
  return {
    ...findings,
    rows,
    rules: Object.fromEntries(Object.values(rows).map((row) => [row.path, row.rule])),
    folders: findings.emptyFolders.map(({ path }) => path),
  };
}
