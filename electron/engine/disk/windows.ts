// Makes Node's calls on Windows mean what they do on Unix, where libuv leaves them different.
import type nodeFs from 'node:fs';

type Path = string | Buffer;

export interface Calls {
  openSync(path: Path, flags: number, mode: number): number;
  renameSync(from: Path, to: Path): void;
  unlinkSync(path: Path): void;
  rmdirSync(path: Path): void;
  readlinkSync(path: Path, encoding: 'latin1'): string;
  lutimesSync(path: Path, accessed: number, modified: number | string): void;
}

/** A file that is open elsewhere, or holds one that is: a virus scanner, the indexer, or a reader of our own. */
export const IN_USE = ['EBUSY', 'EPERM'];
/** Five seconds in all. */
const PAUSES_MS = [10, 20, 40, 80, 150, 300, 400, 1000, 1000, 1000, 1000];
/** EPERM also means a refusal that will last, and a restore may meet thousands. So a wait in vain is not soon repeated. */
const REST_MS = 30_000;
/** A day inside 1980 to 2107, since FAT's dates are local. */
const FAT_SECONDS = { first: Date.UTC(1980, 0, 2) / 1000, last: Date.UTC(2107, 11, 30) / 1000 };
const OWNER_WRITES = 0o200;

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

export function windowsCalls(fs: typeof nodeFs): Calls {
  let restsUntil = 0;

  function patiently<Result>(call: () => Result, passing = IN_USE): Result {
    for (let tries = 0; ; tries++) {
      try {
        return call();
      } catch (error) {
        if (!passing.includes(codeOf(error)) || performance.now() < restsUntil) throw error;
        if (tries === PAUSES_MS.length) {
          restsUntil = performance.now() + REST_MS;
          throw error;
        }
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSES_MS[tries]);
      }
    }
  }

  /** Nothing that is marked read-only can be replaced, nor such a folder removed before libuv 1.49. */
  function despiteReadOnly(path: Path, call: () => void): void {
    try {
      return call();
    } catch (error) {
      const stats = codeOf(error) === 'EPERM' && fs.lstatSync(path, { throwIfNoEntry: false });
      if (!stats || stats.isSymbolicLink() || stats.mode & OWNER_WRITES) throw error;
      fs.chmodSync(path, stats.mode | OWNER_WRITES);
      try {
        return call();
      } catch (again) {
        fs.chmodSync(path, stats.mode);
        throw again;
      }
    }
  }

  const isFolder = (path: Path): boolean =>
    fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const removeFolder = (path: Path): void => despiteReadOnly(path, () => fs.rmdirSync(path));

  /** On Unix a folder replaces an empty one, and is refused by any other with ENOTEMPTY. */
  function rename(from: Path, to: Path): void {
    try {
      despiteReadOnly(to, () => fs.renameSync(from, to));
    } catch (error) {
      if (codeOf(error) !== 'EPERM' || !isFolder(from) || !isFolder(to)) throw error;
      removeFolder(to);
      fs.renameSync(from, to);
    }
  }

  return {
    // A file that cannot be read is reported and passed over, so there is no waiting for each.
    openSync: (path, flags, mode) =>
      patiently(
        () => fs.openSync(path, flags, mode),
        flags & (fs.constants.O_WRONLY | fs.constants.O_RDWR) ? ['EBUSY'] : [],
      ),
    renameSync: (from, to) => patiently(() => rename(from, to)),
    unlinkSync: (path) => patiently(() => fs.unlinkSync(path)),
    rmdirSync: (path) => patiently(() => removeFolder(path)),
    // Node turns the slashes round when it makes a link.
    readlinkSync: (path, encoding) => fs.readlinkSync(path, encoding).replaceAll('\\', '/'),
    lutimesSync(path, accessed, modified) {
      try {
        fs.lutimesSync(path, accessed, modified);
      } catch (error) {
        // Linux gives a file the nearest date that its disk can hold. Windows refuses.
        if (codeOf(error) !== 'EINVAL') throw error;
        const nearest = Math.min(Math.max(Number(modified), FAT_SECONDS.first), FAT_SECONDS.last);
        fs.lutimesSync(path, accessed, nearest);
      }
    },
  };
}
