// The body of a `write` request, and the outcomes that answer it. docs/protocol.md describes both.
import { type ByteReader, ByteWriter } from '../../bytes.ts';
import { protocolError } from '../../remote/remote.ts';
import { writeRecord } from '../../tree/codec.ts';
import { type Entry, hashOf, NANOSECONDS, wholeSeconds } from '../../tree/entry.ts';
import { type BytePath, nameOf, parentOf, ROOT } from '../../tree/names.ts';
import { printable } from '#shared/format.ts';
import { draftOf } from '../draft.ts';
import type { Change, Outcome, Shortfall } from '../target.ts';

const STEPS = { enter: 0, basis: 1, literal: 2, hole: 3, copy: 4, seal: 5 };
const ACTIONS = {
  'write-file': 6,
  'write-link': 7,
  'hard-link': 8,
  'make-folder': 9,
  'set-attributes': 10,
  remove: 11,
};
const SHORTFALLS: Shortfall[] = ['owner', 'mode', 'date'];
const DRAFT_DIGITS = 16;
const FOUND_FILE_BYTES = 25;

/** `mismatch`: what the server put together, or was to link to, lacks the right hash. Another way may work. */
export type Result = Outcome | 'mismatch';

/** Lives as long as the server's state does, which it follows. */
export class Steps extends ByteWriter {
  private folder = ROOT;
  private basis = ROOT;

  /** A file's content follows it, less the `kept` bytes that its draft holds, and then a `seal`. */
  change(change: Change, kept = 0): void {
    const { action, path } = change;
    const [folder, name] = [parentOf(path), nameOf(path)];
    if (folder !== this.folder) this.u8(STEPS.enter).path((this.folder = folder));
    const entry = action === 'remove' ? change.found.entry : change.entry;
    writeRecord(this.u8(ACTIONS[action]), entry.name === name ? entry : { ...entry, name });
    if (action === 'make-folder') return this.found(undefined);
    if (action === 'remove' || action === 'set-attributes') return this.found(change.found.entry);
    this.found(change.replaces?.entry);
    this.text(draftOf(name, action === 'write-file' ? 'content' : 'link').slice(-DRAFT_DIGITS), 'hex');
    if (action === 'write-file') this.text(hashOf(change.entry), 'hex').varint(kept);
    if (action === 'hard-link') this.text(hashOf(change.entry), 'hex').path(change.to);
  }

  literal(data: Buffer): void {
    this.u8(STEPS.literal).varint(data.length).bytes(data);
  }

  hole(length: number): void {
    this.u8(STEPS.hole).varint(length);
  }

  copy(basis: BytePath, from: number, length: number): void {
    if (basis !== this.basis) this.u8(STEPS.basis).path((this.basis = basis));
    this.u8(STEPS.copy).varint(from).varint(length);
  }

  seal(): void {
    this.u8(STEPS.seal);
  }

  path(path: BytePath): this {
    return this.varint(path.length).text(path, 'latin1');
  }

  private found(entry: Entry | undefined): void {
    if (!entry) this.u8(0);
    else if (entry.kind === 'folder') this.u8(1).u8(1);
    else if (entry.kind === 'link')
      this.varint(1 + entry.target.length)
        .u8(2)
        .text(entry.target, 'latin1');
    else {
      const seconds = wholeSeconds(entry.mtime);
      const at = this.u8(FOUND_FILE_BYTES).u8(0).reserve(16);
      this.buffer.writeBigUInt64LE(BigInt(entry.size), at);
      this.buffer.writeBigInt64LE(seconds, at + 8);
      this.u32(Number(entry.mtime - seconds * NANOSECONDS)).u32(entry.stamp);
    }
  }
}

export function readResult(answer: ByteReader): Result {
  const [code, detail] = [answer.u8(), answer.u8()];
  if (code === 0) {
    const shortfalls = SHORTFALLS.filter((_, bit) => detail & (1 << bit));
    return shortfalls.length > 0 ? { done: true, shortfalls } : { done: true };
  }
  const words = printable(answer.bytes(detail).toString()).replace(/^[A-Z]/, (letter) =>
    letter.toLowerCase(),
  );
  if (code === 1)
    return {
      done: false,
      cause: 'changed',
      detail: `it is no longer as it was scanned${words && ` (${words})`}`,
    };
  if (code === 2) return { done: false, cause: 'refused', detail: words };
  if (code === 3) return 'mismatch';
  throw protocolError('an outcome that means nothing');
}
