// Lists the server's tree wherever its digests differ from a guess at it, one round trip a level.
import { ByteReader, ByteWriter } from '../../bytes.ts';
import { chunks, sum } from '../../collections.ts';
import { ownDigest, readRecord } from '../../tree/codec.ts';
import type { Entry, FolderEntry, TreeRef } from '../../tree/entry.ts';
import { type BytePath, join, ROOT } from '../../tree/names.ts';
import type { Drafts } from '../../tree/trees.ts';
import { type ListingGate, treeOf } from '../listing.ts';
import { mindMemory } from '../memory.ts';
import { MAX_FOLDER_ENTRIES, protocolError } from '../remote.ts';
import { readSummary, recognise, type Summary } from './hints.ts';
import type { Session } from './session.ts';

const MODES = ['one-level', 'unless-same', 'deep', 'deep-stamps'] as const;
export const MAX_LISTING_BYTES = 256 << 20;
const ENTRIES_PER_REQUEST = 50_000;
/** Up to this size, a whole folder costs less to list than another round trip does. */
const SMALL_FOLDER_ENTRIES = 32;
/** Past this depth, looking for moved folders is not worth more round trips. */
const MAX_LEVELS = 8;

interface Unlisted {
  path: BytePath;
  summary: Summary;
  guess: TreeRef | undefined;
  /** Receives the tree. */
  entry: FolderEntry;
}

export class Descent {
  constructor(
    private readonly session: Session,
    private readonly trees: Drafts,
    private readonly gate: ListingGate,
    /** Nothing is stored yet, so nothing can be recognised. */
    private readonly firstCopy: boolean,
  ) {}

  /** Gives `root` the tree that `summary` describes. */
  async resolve(root: FolderEntry, summary: Summary, guess: TreeRef): Promise<void> {
    const finishers: (() => void)[] = [];
    let level: Unlisted[] = [{ path: ROOT, summary, guess, entry: root }];
    for (let depth = 0; level.length > 0; depth++) {
      for (const folder of level) if (folder.guess) folder.entry.tree = folder.guess;
      const differing = level.filter((folder) => folder.guess?.stamp !== folder.summary.stamp);
      const next: Unlisted[] = [];
      const requests = [...chunks(differing, ENTRIES_PER_REQUEST, (folder) => folder.summary.entries)];
      const small = sum(differing, (folder) => folder.summary.entries) < ENTRIES_PER_REQUEST / 4;
      await Promise.all(requests.map((folders) => this.list(folders, depth, small, next, finishers)));
      level = next;
    }
    for (const finish of finishers.reverse()) finish();
    if (root.tree.stamp !== summary.stamp) throw protocolError('a listing that does not match its digest');
  }

  private modeFor({ summary, guess }: Unlisted, depth: number): (typeof MODES)[number] {
    if (guess?.shape === summary.shape && (summary.entries <= ENTRIES_PER_REQUEST / 4 || depth > 0)) {
      return 'deep-stamps';
    }
    const unknown = !guess?.files && (this.firstCopy || depth >= MAX_LEVELS);
    if (summary.entries <= (unknown ? ENTRIES_PER_REQUEST : SMALL_FOLDER_ENTRIES)) return 'deep';
    return guess ? 'unless-same' : 'one-level';
  }

  private async list(
    folders: Unlisted[],
    depth: number,
    thorough: boolean,
    next: Unlisted[],
    finishers: (() => void)[],
  ): Promise<void> {
    const request = new ByteWriter().varint(Number(thorough));
    for (const folder of folders) {
      const mode = this.modeFor(folder, depth);
      request.varint(folder.path.length).text(folder.path, 'latin1').varint(MODES.indexOf(mode));
      if (mode === 'unless-same' && folder.guess)
        request.text(ownDigest(this.trees.read(folder.guess)), 'hex');
    }
    const answer = await this.session.ask('list', request.view(), MAX_LISTING_BYTES);
    for (const folder of folders) {
      const { path, guess, entry } = folder;
      const mode = this.modeFor(folder, depth);
      if (mode === 'deep' || mode === 'deep-stamps') {
        entry.tree = this.readDeep(answer, path, guess, mode === 'deep-stamps');
        continue;
      }
      const known = this.gate.entriesOf(guess);
      const entries = answer.u8() === 1 ? [...known.values()] : readFolder(answer);
      this.gate.check(path, entries);
      for (const child of entries) {
        if (child.kind !== 'folder') continue;
        const summary = readSummary(answer);
        const inner = join(path, child.name);
        const likeliest = recognise(this.trees, this.gate, inner, summary, treeOf(known.get(child.name)));
        next.push({ path: inner, summary, guess: likeliest, entry: child });
      }
      finishers.push(() => (entry.tree = this.gate.write(entries, known)));
    }
  }

  private readDeep(
    answer: ByteReader,
    path: BytePath,
    guess: TreeRef | undefined,
    stampsOnly: boolean,
  ): TreeRef {
    const known = this.gate.entriesOf(guess);
    const entries = stampsOnly
      ? readStamps(
          answer,
          [...known.values()].map((entry) => ({ ...entry })),
        )
      : readFolder(answer);
    this.gate.check(path, entries);
    for (const entry of entries) {
      if (entry.kind !== 'folder') continue;
      entry.tree = this.readDeep(answer, join(path, entry.name), treeOf(known.get(entry.name)), stampsOnly);
    }
    return this.gate.write(entries, known);
  }
}

function readStamps(answer: ByteReader, entries: Entry[]): Entry[] {
  for (const entry of entries) {
    if (entry.kind !== 'file') continue;
    entry.stamp = answer.u32();
    entry.hash = undefined;
  }
  return entries;
}

function readFolder(answer: ByteReader): Entry[] {
  const records = new ByteReader(answer.bytes(answer.u32()), protocolError);
  const entries: Entry[] = [];
  // One past the limit is enough for the gate to refuse it.
  while (!records.done && entries.length <= MAX_FOLDER_ENTRIES) {
    mindMemory();
    entries.push(readRecord(records));
  }
  return readStamps(answer, entries);
}
