// The helper volunteers the entries that changed since the last scan. Applied to the known tree they usually give
// the server's tree exactly; the digests say whether they did.
import { crc32 } from 'node:zlib';
import { ByteReader } from '../../bytes.ts';
import { DIGEST_BYTES, readRecord } from '../../tree/codec.ts';
import type { Entry, TreeRef } from '../../tree/entry.ts';
import { byName, type BytePath, join, parentOf, ROOT, toBuffer } from '../../tree/names.ts';
import type { Drafts } from '../../tree/trees.ts';
import { type ListingGate, treeOf } from '../listing.ts';
import { mindMemory } from '../memory.ts';
import { MAX_PATH_BYTES, protocolError } from '../remote.ts';

/** What the server says of a folder that it has not listed yet. */
export interface Summary {
  shape: string;
  stamp: string;
  /** At any depth. */
  entries: number;
}

interface Hint {
  /** Two bytes of each other entry's name, given where names may have gone. */
  marks: Buffer | undefined;
  recent: { entry: Entry; summary: Summary | undefined }[];
}

export function readSummary(input: ByteReader): Summary {
  return {
    shape: input.text(DIGEST_BYTES, 'hex'),
    stamp: input.text(DIGEST_BYTES, 'hex'),
    entries: input.u32(),
  };
}

/** A folder that only lies above others is there too, with no hint. */
function readHints(input: ByteReader): Map<BytePath, Hint | undefined> {
  const hints = new Map<BytePath, Hint | undefined>();
  while (!input.done) {
    const length = input.u32();
    if (length > MAX_PATH_BYTES) throw protocolError('an impossible path');
    const path = input.text(length, 'latin1') as BytePath;
    const namesChanged = input.u8() === 1;
    const marks = input.bytes(input.u32());
    const records = new ByteReader(input.bytes(input.u32()), protocolError);
    const hint: Hint = { marks: namesChanged ? marks : undefined, recent: [] };
    while (!records.done) {
      mindMemory();
      const entry = readRecord(records);
      if (entry.kind === 'file') entry.stamp = records.u32();
      hint.recent.push({ entry, summary: entry.kind === 'folder' ? readSummary(records) : undefined });
    }
    hints.set(path, hint);
    for (let above = parentOf(path); !hints.has(above); above = parentOf(above)) {
      mindMemory();
      hints.set(above, undefined);
    }
    mindMemory();
  }
  return hints;
}

/** The entries whose names the marks list. Both are in name order. */
function survivors(entries: Entry[], marks: Buffer): Entry[] {
  let at = 0;
  return entries.filter(({ name }) => {
    const listed = at + 2 <= marks.length && marks.readUInt16LE(at) === (crc32(toBuffer(name)) & 0xffff);
    if (listed) at += 2;
    return listed;
  });
}

/** A stored folder that is this one moved, or failing that, one that it may be a copy of. */
export function recognise(
  trees: Drafts,
  gate: ListingGate,
  path: BytePath,
  summary: Summary,
  atSamePath: TreeRef | undefined,
): TreeRef | undefined {
  if (atSamePath?.stamp === summary.stamp) return atSamePath;
  const id =
    trees.find('stamp', summary.stamp) ??
    (atSamePath?.shape === summary.shape ? undefined : trees.find('shape', summary.shape));
  if (id === undefined) return atSamePath;
  gate.checkStored(path, { id });
  return trees.write(trees.read({ id }));
}

/** The best guess at the server's tree. */
export function applyHints(input: ByteReader, known: TreeRef, trees: Drafts, gate: ListingGate): TreeRef {
  const hints = readHints(input);

  function patch(path: BytePath, base: TreeRef | undefined): TreeRef {
    const hint = hints.get(path);
    if (base && !hints.has(path)) return base;
    const old = gate.entriesOf(base);
    const recent = new Map(hint?.recent.map((item) => [item.entry.name, item]));
    const others = [...old.values()].filter((entry) => !recent.has(entry.name));
    const entries = (hint?.marks ? survivors(others, hint.marks) : others)
      .concat([...recent.values()].map((item) => item.entry))
      .sort(byName);
    gate.check(path, entries);
    for (const entry of entries) {
      if (entry.kind !== 'folder') continue;
      const summary = recent.get(entry.name)?.summary;
      const before = treeOf(old.get(entry.name));
      const inner = join(path, entry.name);
      const likeliest = summary ? recognise(trees, gate, inner, summary, before) : before;
      const exact = likeliest !== undefined && likeliest.stamp === summary?.stamp;
      entry.tree = exact ? likeliest : patch(inner, likeliest);
    }
    return gate.write(entries, old);
  }
  return patch(ROOT, known);
}
