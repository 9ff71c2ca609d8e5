import type { z } from 'zod';
import { disk } from '../../disk/disk.ts';
import { withFile } from '../../disk/files.ts';
import { flushFolder } from '../../disk/flush.ts';
import { sha256 } from '../../hash.ts';
import { type BytePath, parentOf } from '../../tree/names.ts';

const CHECK_LENGTH = 16;
const checkOf = (json: string): string => sha256(json).slice(0, CHECK_LENGTH);

/** Checksummed lines of JSON that are only ever added to, by any number of processes at once. */
export class Journal<Value> {
  private offset = 0;

  constructor(
    private readonly path: BytePath,
    private readonly schema: z.ZodType<Value>,
  ) {}

  append(value: Value): void {
    const json = JSON.stringify(value);
    const isNew = !disk.lstat(this.path);
    withFile(this.path, 'append', (file) => {
      // One write, so that two never mix. The first line end closes whatever a crash left torn.
      disk.write(file, Buffer.from(`\n${checkOf(json)} ${json}\n`));
      disk.fsync(file);
    });
    if (isNew) flushFolder(parentOf(this.path));
  }

  /** What anyone has added since the last call. A torn line is passed over, and one still being written is left. */
  news(): Value[] {
    const length = (disk.lstat(this.path)?.size ?? 0) - this.offset;
    if (length <= 0) return [];
    const bytes = withFile(this.path, 'read', (file) =>
      disk.read(file, Buffer.allocUnsafe(length), this.offset),
    );
    const whole = bytes.lastIndexOf('\n') + 1;
    this.offset += whole;
    return bytes
      .toString('utf8', 0, whole)
      .split('\n')
      .flatMap((line) => {
        const json = line.slice(CHECK_LENGTH + 1);
        const value = line.startsWith(checkOf(json))
          ? this.schema.safeParse(JSON.parse(json)).data
          : undefined;
        return value === undefined ? [] : [value];
      });
  }
}
