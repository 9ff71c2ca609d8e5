import { realpathSync } from 'node:fs';
import { basename, dirname, join, posix, sep } from 'node:path';
import { SftpError } from '../engine/remote/sftp/packets.ts';

/** One character a byte, so that path functions work on names that are not UTF-8. */
const BYTES = 'latin1';

/** Shows one folder as `/`. Neither `..` nor a symbolic link leads out of it. */
export class Jail {
  private readonly root: string;

  constructor(folder: string) {
    this.root = realpathSync.native(folder, BYTES);
  }

  /** The local path of what a client's path leads to. */
  follow(path: Buffer): Buffer {
    return Buffer.from(this.resolve(this.place(path)), BYTES);
  }

  /** The same, but a link at the end of the path stands for itself. */
  locate(path: Buffer): Buffer {
    const local = this.place(path);
    if (local === this.root) return Buffer.from(local, BYTES);
    return Buffer.from(join(this.resolve(dirname(local)), basename(local)), BYTES);
  }

  /** As `locate`, for a name that is to be made, moved or removed, which the top folder's never is. */
  within(path: Buffer): Buffer {
    if (this.place(path) === this.root)
      throw new SftpError('permission-denied', 'That is the practice studio itself');
    return this.locate(path);
  }

  /** The client's path without dots or links. */
  canonical(path: Buffer): Buffer {
    const inside = this.resolve(this.place(path)).slice(this.root.length);
    return Buffer.from(inside.replaceAll(sep, '/') || '/', BYTES);
  }

  private place(path: Buffer): string {
    return join(this.root, posix.resolve('/', path.toString(BYTES)).slice(1));
  }

  private resolve(local: string): string {
    const real = realpathSync.native(Buffer.from(local, BYTES), BYTES);
    if (real !== this.root && !real.startsWith(this.root + sep)) {
      throw new SftpError('permission-denied', 'That is outside the practice studio');
    }
    return real;
  }
}
