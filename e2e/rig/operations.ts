import { disk } from '../../electron/engine/disk/disk.ts';
import { Catalog } from '../../electron/engine/store/catalog.ts';

export interface Operation {
  name: string;
  /** What it changes. For a rename, the new name. */
  path: string;
  from?: string;
}

const ON_FIRST = 'write truncate mkdir rmdir unlink chmod chown setTime fsync fsyncInPool'.split(' ');
const ON_SECOND = ['rename', 'link', 'symlink'];
const READ_ONLY =
  'lstat exactTime exactStats exactFstat list realpath readlink checkWritable space fstat read close'.split(
    ' ',
  );

function describe(name: string, [first, second]): Operation | undefined {
  if (name === 'open')
    return ['read', 'update'].includes(second) ? undefined : { name: 'create', path: first };
  if (name === 'apply') return first.length > 0 ? { name: 'transaction', path: 'catalog' } : undefined;
  if (name === 'writeInPool') return { name: 'write', path: first.path };
  if (ON_FIRST.includes(name)) return { name, path: first.path ?? first };
  if (ON_SECOND.includes(name)) return { name, path: second, from: first };
  if (READ_ONLY.includes(name)) return undefined;
  throw new Error(`say here whether disk.${name} changes the disk`);
}

/** Runs `job`, and calls `before` ahead of each of the engine's changes to a disk, the catalog's included. */
export async function watchingDisk<Result>(
  before: (operation: Operation) => void,
  job: () => Promise<Result>,
) {
  const methods = [...Object.keys(disk).map((name) => [disk, name]), [Catalog.prototype, 'apply']];
  const undo = methods.map(([owner, name]: [object, string]) => {
    const original = owner[name];
    owner[name] = function (...args: [unknown, unknown]) {
      const operation = describe(name, args);
      if (operation) before(operation);
      return original.apply(this, args);
    };
    return () => (owner[name] = original);
  });
  try {
    return await job();
  } finally {
    for (const restore of undo) restore();
  }
}

/** Runs `job`, and calls `action` ahead of the first operation that `isIt`. */
export function onceAt<Result>(
  isIt: (operation: Operation) => boolean,
  action: () => unknown,
  job: () => Promise<Result>,
) {
  let done = false;
  return watchingDisk((operation) => {
    if (done || !isIt(operation)) return;
    done = true;
    action();
  }, job);
}

/** The rename after which a commit will happen, come what may. */
export const isJournalling = ({ name, from }: Operation) =>
  name === 'rename' && from.endsWith('/journal.new');

/** A context that calls `action` once, when a sync enters a phase. */
export function onPhase(wanted: string, action: () => unknown) {
  let done = false;
  return {
    onProgress({ phase }) {
      if (done || phase !== wanted) return;
      done = true;
      action();
    },
  };
}
