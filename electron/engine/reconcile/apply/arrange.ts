// Which due tasks can go ahead, and the folders that come and go with them. Pure.
import { type Entry, type FolderEntry, isFolder, type Located } from '../../tree/entry.ts';
import { ancestorsOf, type BytePath, display, parentOf, ROOT } from '../../tree/names.ts';
import type { TreeReader } from '../../tree/trees.ts';
import { childrenOf, walk } from '../../tree/walk.ts';
import type { Standing } from './assess.ts';
import { isClash, type Task } from './tasks.ts';

type Find = (path: BytePath) => Located | undefined;

export interface Step {
  task: Task;
  found: Located | undefined;
}

export interface Arrangement {
  steps: Step[];
  /** Due, but a row that stays is in the way. */
  blocked: { task: Task; detail: string }[];
  /** Files and links first, then folders, deepest first. */
  removals: Located[];
  /** Parents first. */
  newFolders: { path: BytePath; entry: FolderEntry }[];
}

export interface Scene {
  trees: TreeReader;
  onServer: Find;
  inMirror: Find;
  /** Lost folders with no row beneath them. */
  emptyFolders: BytePath[];
}

const deepestFirst = (a: Located, b: Located): number => b.path.length - a.path.length;
const needsFreePath = (task: Task): boolean => !task.wanted || isClash(task);

/** Folders that the mirror lacks, and that hold nothing once `going` has gone. */
function emptiedFolders(removed: BytePath[], going: Map<BytePath, Located>, scene: Scene): void {
  const folders = [...ancestorsOf(removed)]
    // Where the mirror has a file instead, the folder's own row decides.
    .filter((path) => path !== ROOT && !scene.inMirror(path))
    .flatMap((path) => scene.onServer(path) ?? [])
    .filter(isFolder);
  for (const folder of folders.sort(deepestFirst))
    if (childrenOf(scene.trees, folder).every(({ path }) => going.has(path))) going.set(folder.path, folder);
}

export function arrange(standings: Standing[], scene: Scene): Arrangement {
  const { trees, onServer, inMirror } = scene;
  const due = standings.flatMap((one): Step[] => (one.state === 'due' ? [one] : []));
  const going = new Map<BytePath, Located>();
  for (const { task, found } of due)
    if (found && !isFolder(found) && needsFreePath(task)) going.set(task.path, found);

  const newFolders = new Map<BytePath, Entry>();
  const standing = new Set([ROOT]);
  /** Returns what is in the way, if anything is. */
  function provide(path: BytePath): BytePath | undefined {
    if (standing.has(path)) return undefined;
    const found = going.has(path) ? undefined : onServer(path);
    const lost = found ? undefined : inMirror(path);
    const obstacle = provide(parentOf(path)) ?? (isFolder(found) || isFolder(lost) ? undefined : path);
    if (obstacle !== undefined) return obstacle;
    if (lost) newFolders.set(path, lost.entry);
    standing.add(path);
    return undefined;
  }

  /** Returns why it cannot be done. */
  function makeWay({ task: { path, wanted }, found }: Step): string | undefined {
    if (!wanted) return undefined;
    const obstacle = provide(wanted.kind === 'folder' ? path : parentOf(path));
    if (obstacle !== undefined)
      return `${display(obstacle)} is not a folder on the server; that can go only if its own row says "mirror"`;
    if (!isFolder(found)) return undefined;
    const inside = [...walk(trees, found)];
    const staying = inside.find((item) => !isFolder(item) && !going.has(item.path));
    if (staying)
      return `the server's folder of that name still holds ${display(staying.path)}; it can go only if every row in it says "mirror"`;
    for (const item of inside) if (isFolder(item)) going.set(item.path, item);
    return undefined;
  }

  const steps: Step[] = [];
  const blocked: Arrangement['blocked'] = [];
  for (const step of due) {
    const detail = makeWay(step);
    if (detail) blocked.push({ task: step.task, detail });
    else steps.push(step);
  }
  scene.emptyFolders.forEach(provide);
  // One that is gone but not yet marked as applied may have gone just before a cut, and left its folder.
  const removed = standings.filter(
    ({ task, state }) => !task.wanted && (state === 'due' || (state === 'proved' && !task.applied)),
  );
  emptiedFolders(
    removed.map(({ task }) => task.path),
    going,
    scene,
  );

  const all = [...going.values()];
  return {
    steps,
    blocked,
    removals: [...all.filter((item) => !isFolder(item)), ...all.filter(isFolder).sort(deepestFirst)],
    newFolders: Array.from(newFolders, ([path, entry]) => ({ path, entry: entry as FolderEntry })),
  };
}
