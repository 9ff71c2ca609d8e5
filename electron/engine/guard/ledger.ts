import { z } from 'zod';
import { append, groupBy } from '../collections.ts';
import type { Hash } from '../hash.ts';
import { readDocument, writeDocument } from '../store/document.ts';
import { checksumOf } from '../store/json-pieces.ts';
import type { Layout } from '../store/layout.ts';
import type { BytePath } from '../tree/names.ts';
import { type Mark, stillCounts } from './judge.ts';

const ledgerSchema = z.object({
  marks: z.custom<Mark[]>(Array.isArray),
  /** While held: the files that must come back, and whether the server's disks had changed. */
  affected: z.custom<readonly BytePath[]>(Array.isArray),
  disksChanged: z.boolean(),
});

/** The guard's memory: the signs that it let through, so that they add up, and what a hold is waiting for. */
export class Ledger {
  affected: readonly BytePath[];
  disksChanged: boolean;
  private readonly byHash: Map<Hash, Mark[]>;
  private saved: Hash;

  constructor(private readonly layout: Layout) {
    const {
      marks = [],
      affected = [],
      disksChanged = false,
    } = readDocument(layout.ledger, ledgerSchema) ?? {};
    this.affected = affected;
    this.disksChanged = disksChanged;
    this.byHash = groupBy(
      marks.filter((mark) => stillCounts(mark, Date.now())),
      (mark) => mark.hash,
    );
    this.saved = checksumOf(this.contents);
  }

  get marks(): Mark[] {
    return [...this.byHash.values()].flat();
  }

  /** Whether this is the content that a marked file had before its trouble: putting it back is no new sign. */
  awaits(path: BytePath, hash: Hash): boolean {
    return this.byHash.get(hash)?.some((mark) => mark.path === path) ?? false;
  }

  /** Content that comes back cancels its marks: a lost file anywhere, any other at its own path. */
  forgive(path: BytePath, hash: Hash): void {
    const marks = this.byHash.get(hash);
    if (!marks?.length) return;
    const others = marks.filter((mark) => mark.path !== path);
    if (others.length === marks.length) {
      const lost = others.findIndex((mark) => mark.sign === 'gone');
      if (lost >= 0) others.splice(lost, 1);
    }
    this.byHash.set(hash, others);
  }

  /** A file keeps its first mark of each sign, which names the version from before the trouble. */
  add(marks: Mark[]): void {
    const keyOf = ({ sign, path }: Mark): string => `${sign} ${path}`;
    const known = new Set(this.marks.map(keyOf));
    for (const mark of marks)
      if (!mark.shortLived && !known.has(keyOf(mark))) append(this.byHash, mark.hash, mark);
  }

  startAfresh(): void {
    this.byHash.clear();
  }

  save(): void {
    const { contents } = this;
    const checksum = checksumOf(contents);
    if (checksum !== this.saved) writeDocument(this.layout.ledger, contents);
    this.saved = checksum;
  }

  private get contents(): z.infer<typeof ledgerSchema> {
    return { marks: this.marks, affected: this.affected, disksChanged: this.disksChanged };
  }
}
