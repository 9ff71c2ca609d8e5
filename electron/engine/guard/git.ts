// Git's daily work looks like a disaster from outside, but leaves traces that no disaster does. Pure.
import { sum } from '../collections.ts';
import { some } from '../lazy.ts';
import type { Plan } from '../plan/plan.ts';
import type { BytePath } from '../tree/names.ts';

const REFLOG = /^(|.*\/)\.git\/logs\/HEAD$/s;
const INDEX = /^(|.*\/)\.git\/index$/s;
/** An entry of git's index takes at least this, and the file's path. */
const INDEX_ENTRY_BYTES = 63;
/** The files that a checkout adds hide some of what the index lost. */
const ACCOUNTED_SHARE = 0.8;
export const OBJECT = /^((?:|.*\/)objects\/)(?:[\da-f]{2}\/[\da-f]{38,62}|pack\/pack-[\da-f]+\.(\w+))$/s;

/** Whether a path is in a working tree that git has just checked out. The log of that only ever grows. */
export function checkedOut(plan: Plan): (path: BytePath) => boolean {
  const roots = plan.replacements.flatMap(({ before, after }) =>
    after.entry.size > before.entry.size ? (REFLOG.exec(after.path)?.[1] ?? []) : [],
  );
  return (path) => roots.some((root) => path.startsWith(root));
}

/** Whether a path is in a working tree whose `gone` files git itself removed, as its index shrank to match. */
export function removedByGit(plan: Plan, gone: Iterable<{ path: BytePath }>): (path: BytePath) => boolean {
  const isCheckedOut = checkedOut(plan);
  const roots = plan.replacements.flatMap(({ before, after }) => {
    const shrunk = before.entry.size - after.entry.size;
    const root = shrunk > 0 ? INDEX.exec(after.path)?.[1] : undefined;
    if (root === undefined || !isCheckedOut(after.path)) return [];
    const entries = sum(gone, ({ path }) =>
      path.startsWith(root) ? INDEX_ENTRY_BYTES + path.length - root.length : 0,
    );
    return shrunk >= ACCOUNTED_SHARE * entries ? root : [];
  });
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
