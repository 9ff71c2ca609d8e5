import type { Side } from '#shared/api/review.ts';
import { type Failure, hasCode, toFailure } from '#shared/errors.ts';
import { sum } from '../../collections.ts';
import type { Context } from '../../context.ts';
import { sha256 } from '../../hash.ts';
import { MAX_PREVIEW_BYTES } from '../../history/preview.ts';
import type { Want } from '../../remote/remote.ts';
import { type FileEntry, isFile, type LocatedFile, wholeSeconds } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import type { Finding } from '../findings.ts';
import type { ServerLink } from './link.ts';

/** No more is asked for at once, so that a large file never holds up the row that someone has moved on to. */
const TURN_BYTES = 512 << 10;
/** A larger file is fetched only when its own row is on screen. */
const AHEAD_BYTES = 4 << 20;
const KEPT = { bytes: 96 << 20, files: 500 };
const RETRY_MS = 30_000;

interface Copy {
  path: BytePath;
  /** As the plan found it. */
  entry: FileEntry;
  pieces: Buffer[];
  received: number;
  /** It was missed once, which a mere change of its permissions since the listing would explain. */
  missed?: boolean;
  outcome?: Buffer | Side;
}

/** The server's content for the row on screen and the rows after it, checked against the plan. */
export class ServerCopies {
  /** The most recently wanted last. */
  private readonly copies = new Map<BytePath, Copy>();
  private wanted: Copy[] = [];
  private turn: Promise<void> | undefined;
  private outage: { failure: Failure; until: number } | undefined;

  constructor(private readonly link: ServerLink) {}

  /** Undefined where the plan's version is no file that could be shown. */
  of(finding: Finding): Buffer | Side | undefined {
    const copy = this.copyFor(finding);
    if (!copy) return undefined;
    return (
      copy.outcome ?? (this.outage ? { kind: 'failed', failure: this.outage.failure } : { kind: 'fetching' })
    );
  }

  /** Resolves after one turn of fetching, or at once if there is nothing to wait for. The turns go on by themselves. */
  async want(
    finding: Finding,
    ahead: Finding[],
    retry: boolean,
    context: Context,
  ): Promise<{ settled: boolean; receivedBytes: number }> {
    if (retry || Date.now() > (this.outage?.until ?? Infinity)) this.outage = undefined;
    const small = ahead
      .flatMap((next) => this.copyFor(next) ?? [])
      .filter(({ entry }) => entry.size <= AHEAD_BYTES);
    const copy = this.copyFor(finding);
    this.wanted = [...new Set(copy ? [copy, ...small] : small)];
    this.evict();
    // A sign-in can ask questions only for as long as the call that began it lasts, so none is begun for rows ahead.
    if (this.link.isOpen || (copy && !copy.outcome)) this.work(context);
    if (copy && !copy.outcome) await this.turn;
    return { settled: !copy || !!copy.outcome || !!this.outage, receivedBytes: copy?.received ?? 0 };
  }

  private copyFor({ path, server: entry }: Finding): Copy | undefined {
    if (entry?.kind !== 'file' || entry.size === 0 || entry.size > MAX_PREVIEW_BYTES) return undefined;
    const copy = this.copies.get(path) ?? { path, entry, pieces: [], received: 0 };
    this.copies.delete(path);
    this.copies.set(path, copy);
    return copy;
  }

  private evict(): void {
    let bytes = sum(this.copies.values(), ({ received }) => received);
    for (const copy of this.copies.values()) {
      if (bytes <= KEPT.bytes && this.copies.size <= KEPT.files) return;
      this.copies.delete(copy.path);
      bytes -= copy.received;
    }
  }

  private work(context: Context): void {
    const [first, ...rest] = this.wanted.filter(({ outcome }) => !outcome);
    if (this.turn || this.outage || !first) return;
    const wasOpen = this.link.isOpen;
    this.turn = this.fetch(first, rest, context)
      .catch(async (error: unknown) => {
        await this.link.close();
        // A connection that lay idle may have been dropped, so the next call makes another before giving up.
        if (wasOpen && hasCode(error, 'connection-lost')) return;
        // Whoever declined to sign in is not asked again at every row.
        const until = hasCode(error, 'sign-in-needed', 'cancelled') ? Infinity : Date.now() + RETRY_MS;
        this.outage = { failure: toFailure(error), until };
      })
      .finally(() => {
        this.turn = undefined;
        if (this.link.isOpen) this.work(context);
      });
  }

  private async fetch(first: Copy, rest: Copy[], context: Context): Promise<void> {
    const wants = new Map<Want, Copy>();
    const soon = rest.map(({ path }) => path);
    let room = TURN_BYTES;
    for (const copy of [first, ...rest]) {
      // The row on screen does not wait for the bytes of those after it.
      if (copy !== first && (room <= 0 || first === this.wanted[0] || !this.link.hasListed(copy.path))) break;
      const found = await this.link.find(copy.path, soon, context);
      if (found === 'unreadable') copy.outcome = { kind: 'unreadable' };
      else if (!isFile(found) || !mayBeAsPlanned(found, copy.entry)) copy.outcome = { kind: 'changed' };
      else {
        const range = { start: copy.received, end: Math.min(copy.entry.size, copy.received + room) };
        room -= range.end - range.start;
        const write = (data: Buffer): void => {
          copy.pieces.push(Buffer.from(data));
          copy.received += data.length;
        };
        wants.set({ file: found, ranges: [range], write, end: () => undefined }, copy);
      }
    }
    if (wants.size === 0) return;
    const { misses } = await this.link.read([...wants.keys()], context);
    for (const [want, copy] of wants) {
      const miss = misses.get(want);
      if (miss === undefined) finishIfWhole(copy);
      else if (miss === 'unreadable') copy.outcome = { kind: 'unreadable' };
      else if (copy.missed) copy.outcome = { kind: 'changed' };
      else {
        Object.assign(copy, { missed: true, pieces: [], received: 0 });
        this.link.forgetListing();
      }
    }
  }
}

/** Where the plan has no hash, the date has to stand in for it. */
function mayBeAsPlanned({ entry }: LocatedFile, planned: FileEntry): boolean {
  const isSameDate = wholeSeconds(entry.mtime) === wholeSeconds(planned.mtime);
  return entry.size === planned.size && (planned.hash !== undefined || isSameDate);
}

function finishIfWhole(copy: Copy): void {
  if (copy.received < copy.entry.size) return;
  const content = Buffer.concat(copy.pieces.splice(0));
  const { hash } = copy.entry;
  copy.outcome = hash === undefined || hash === sha256(content) ? content : { kind: 'changed' };
}
