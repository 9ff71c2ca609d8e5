// The one door to the local disk. Calls are synchronous, which is several times faster for small files, and
// paths are bytes. Tests stop a sync at any operation by wrapping the methods of `disk`.
import { isUtf8 } from 'node:buffer';
import nodeFs, { type BigIntStats, type Stats } from 'node:fs';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { type BytePath, isAscii, toBuffer } from '../tree/names.ts';
import { explain } from './failures.ts';
import { ON_WINDOWS } from './system.ts';
import { type Calls, windowsCalls } from './windows.ts';

export { CAUSES, diskFull, hasErrno } from './failures.ts';

/** Electron's own `fs` takes any `*.asar` file for a folder. */
const fs = process.versions.electron
  ? (createRequire(import.meta.url)('original-fs') as typeof nodeFs)
  : nodeFs;
const calls: Calls = ON_WINDOWS ? windowsCalls(fs) : fs;

const { O_RDONLY, O_RDWR, O_WRONLY, O_CREAT, O_EXCL, O_TRUNC, O_APPEND, O_NOFOLLOW, O_NONBLOCK } =
  fs.constants;
/** No open follows a link or waits on a pipe. Windows has neither flag. */
const SAFELY = (O_NOFOLLOW ?? 0) | (O_NONBLOCK ?? 0);
const OPEN_FLAGS = {
  read: O_RDONLY,
  update: O_RDWR,
  create: O_WRONLY | O_CREAT | O_EXCL,
  replace: O_WRONLY | O_CREAT | O_TRUNC,
  append: O_WRONLY | O_CREAT | O_APPEND,
};

export interface OpenFile {
  descriptor: number;
  path: BytePath;
}

/** Node 20 lifts Windows' limit of 260 characters only for a path that is given as text. */
function native(path: BytePath): string | Buffer {
  if (isAscii(path)) return path;
  const bytes = toBuffer(path);
  return ON_WINDOWS && isUtf8(bytes) ? bytes.toString() : bytes;
}

function on<Result>(path: BytePath, call: (path: string | Buffer) => Result, from?: BytePath): Result {
  try {
    return call(native(path));
  } catch (error) {
    throw explain(error, path, from);
  }
}

function unlessAbsent<Result>(path: BytePath, call: (path: string | Buffer) => Result): Result | undefined {
  try {
    return call(native(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw explain(error, path);
  }
}

/** As far from 1970 as a `Date` goes. A server can name any date, and the system refuses the farthest. */
const FARTHEST_SECONDS = 8.64e12;

/** Before 1.52, libuv on Unix cuts a date to whole microseconds. Later ones keep all that the double holds. */
const CUTS_TOWARDS_ZERO = !ON_WINDOWS && Number(process.versions.uv.split('.')[1]) < 52;

/** Node turns a negative number into "now", and a double can round up into the next microsecond. */
function nodeTime(nanoseconds: bigint): number | string {
  const microseconds = (nanoseconds < 0n ? nanoseconds - 999n : nanoseconds) / 1000n;
  const fraction = Number(microseconds % 1_000_000n);
  // The nudge keeps the double inside the right microsecond. A whole second is exact without it.
  const nudge = fraction === 0 ? 0 : fraction < 0 && CUTS_TOWARDS_ZERO ? -0.25 : 0.25;
  const seconds = Number(microseconds / 1_000_000n) + (fraction + nudge) / 1e6;
  return nanoseconds < 0n
    ? String(Math.max(seconds, -FARTHEST_SECONDS))
    : Math.min(seconds, FARTHEST_SECONDS);
}

export const disk = {
  /** Undefined if nothing is there. */
  lstat(path: BytePath): Stats | undefined {
    return unlessAbsent(path, (at) => fs.lstatSync(at, { throwIfNoEntry: false }));
  },
  /** To the nanosecond, which `lstat` rounds. */
  exactTime: (path: BytePath): bigint => on(path, (at) => fs.lstatSync(at, { bigint: true }).mtimeNs),
  /** As `lstat`, with times to the nanosecond and inode numbers whole. */
  exactStats(path: BytePath): BigIntStats | undefined {
    return unlessAbsent(path, (at) => fs.lstatSync(at, { bigint: true, throwIfNoEntry: false }));
  },
  list: (path: BytePath): BytePath[] => on(path, (at) => fs.readdirSync(at, 'latin1') as BytePath[]),
  realpath: (path: BytePath): BytePath => on(path, (at) => fs.realpathSync.native(at, 'latin1') as BytePath),
  readlink: (path: BytePath): BytePath => on(path, (at) => calls.readlinkSync(at, 'latin1') as BytePath),
  checkWritable: (path: BytePath): void => on(path, (at) => fs.accessSync(at, fs.constants.W_OK)),
  space(path: BytePath): { free: number; total: number } {
    const { bavail, blocks, bsize } = on(path, (at) => fs.statfsSync(at));
    return { free: bavail * bsize, total: blocks * bsize };
  },
  open: (path: BytePath, how: keyof typeof OPEN_FLAGS, mode = 0o600): OpenFile => ({
    descriptor: on(path, (at) => calls.openSync(at, OPEN_FLAGS[how] | SAFELY, mode)),
    path,
  }),
  fstat: (file: OpenFile): Stats => on(file.path, () => fs.fstatSync(file.descriptor)),
  exactFstat: (file: OpenFile): BigIntStats =>
    on(file.path, () => fs.fstatSync(file.descriptor, { bigint: true })),
  /** Fills `buffer`, unless the file ends first. Returns the part that was filled. */
  read(file: OpenFile, buffer: Buffer, position: number): Buffer {
    let filled = 0;
    for (let count = 1; count > 0 && filled < buffer.length; filled += count) {
      count = on(file.path, () =>
        fs.readSync(file.descriptor, buffer, filled, buffer.length - filled, position + filled),
      );
    }
    return buffer.subarray(0, filled);
  },
  close: (file: OpenFile): void => on(file.path, () => fs.closeSync(file.descriptor)),

  write(file: OpenFile, data: Buffer, position?: number): void {
    for (let done = 0; done < data.length;) {
      const at = position === undefined ? null : position + done;
      done += on(file.path, () => fs.writeSync(file.descriptor, data, done, data.length - done, at));
    }
  },
  async writeInPool(file: OpenFile, data: Buffer, position: number): Promise<void> {
    for (let done = 0; done < data.length;) {
      const writing = promisify(fs.write)(file.descriptor, data, done, data.length - done, position + done);
      done += (await writing.catch((error: unknown) => Promise.reject(explain(error, file.path))))
        .bytesWritten;
    }
  },
  truncate: (file: OpenFile, size: number): void =>
    on(file.path, () => fs.ftruncateSync(file.descriptor, size)),
  mkdir: (path: BytePath, mode = 0o700): void => on(path, (at) => void fs.mkdirSync(at, mode)),
  rmdir: (path: BytePath): void => on(path, (at) => calls.rmdirSync(at)),
  unlink: (path: BytePath): void => on(path, (at) => calls.unlinkSync(at)),
  rename: (from: BytePath, to: BytePath): void => on(to, (at) => calls.renameSync(native(from), at), from),
  link: (existing: BytePath, path: BytePath): void => on(path, (at) => fs.linkSync(native(existing), at)),
  symlink: (target: BytePath, path: BytePath): void => on(path, (at) => fs.symlinkSync(native(target), at)),
  chmod: (path: BytePath, mode: number): void => on(path, (at) => fs.chmodSync(at, mode)),
  chown: (path: BytePath, uid: number, gid: number): void => on(path, (at) => fs.lchownSync(at, uid, gid)),
  /** To the microsecond, and on a link itself. */
  setTime: (path: BytePath, mtime: bigint): void =>
    on(path, (at) => calls.lutimesSync(at, Date.now() / 1000, nodeTime(mtime))),
  fsync: (file: OpenFile): void => on(file.path, () => fs.fsyncSync(file.descriptor)),
  /** On the thread pool, so that many flushes can share one write of the file system's journal. */
  fsyncInPool: (file: OpenFile): Promise<void> =>
    promisify(fs.fsync)(file.descriptor).catch((error: unknown) => Promise.reject(explain(error, file.path))),
};
