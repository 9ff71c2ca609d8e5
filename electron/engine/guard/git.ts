// Git's daily work looks like a disaster from outside, but leaves traces that no disaster does. Pure.
import { some } from '../lazy.ts';
import type { Plan } from '../plan/plan.ts';
import type { BytePath } from '../tree/names.ts';

const REFLOG = /^(|.*\/)\.git\/logs\/HEAD$/s;
export const OBJECT = /^((?:|.*\/)objects\/)(?:[\da-f]{2}\/[\da-f]{38,62}|pack\/pack-[\da-f]+\.(\w+))$/s;

/** Whether a path is in a working tree that git has just checked out. The log of that only ever grows. */
export function checkedOut(plan: Plan): (path: BytePath) => boolean {
  const roots = plan.replacements.flatMap(({ before, after }) =>
    after.entry.size > before.entry.size ? (REFLOG.exec(after.path)?.[1] ?? []) : [],
  );
  return (path) => roots.some((root) => path.startsWith(root));
}

/** Whether a path is an object of a repository that has just gathered its objects into a new pack. */
export function repacked(plan: Plan): (path: BytePath) => boolean {
  const stores = new Set<string | undefined>();
  for (const { path } of some(plan.gone, ({ path }) => OBJECT.test(path)) ? plan.additions() : []) {
    const [, store, extension] = OBJECT.exec(path) ?? [];
    if (extension === 'pack') stores.add(store);
  }
  return (path) => stores.size > 0 && stores.has(OBJECT.exec(path)?.[1]);
}
