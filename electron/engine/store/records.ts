// Each commit is appended as one checksummed file. Together the files hold all that the catalog does.
import { z } from 'zod';
import { hasCode } from '#shared/errors.ts';
import { ByteWriter } from '../bytes.ts';
import { disk, type OpenFile } from '../disk/disk.ts';
import { listIfPresent, withFile } from '../disk/files.ts';
import { type Hash, HASH_BYTES, sha256 } from '../hash.ts';
import { type BytePath, join } from '../tree/names.ts';
import { parseObject } from './json-pieces.ts';
import type { Layout } from './layout.ts';
import { type Snapshot, snapshotSchema } from './snapshot.ts';

const MAGIC = 'LIFEBOAT RECORD\n';
const PREFIX_BYTES = 4 + HASH_BYTES;
const WRITE_BYTES = 1 << 20;

const headerSchema = z.object({
  /** It holds everything, so the records before it are not needed. */
  checkpoint: z.boolean(),
  /** New or amended, oldest first. The last is always the mirror's newest. */
  snapshots: z.array(snapshotSchema),
  dropped: z.array(z.number()),
});

export type RecordHeader = z.infer<typeof headerSchema>;

export interface Blob {
  id: Hash;
  body: Buffer;
}

export function recordPath(layout: Layout, number: number): BytePath {
  return join(layout.records, `${String(number).padStart(8, '0')}.record`);
}

export function recordNumbers(layout: Layout): number[] {
  return listIfPresent(layout.records)
    .filter((name) => /^\d+\.record$/.test(name))
    .map((name) => parseInt(name, 10))
    .sort((a, b) => a - b);
}

export function writeRecord(path: BytePath, header: RecordHeader, trees: Iterable<Blob>): void {
  writeBlobs(path, header, trees);
}

/** A file in the format of a record, with a header of any kind. */
export function writeBlobs(path: BytePath, header: object, trees: Iterable<Blob>): void {
  withFile(path, 'replace', (file) => {
    const out = new ByteWriter().text(MAGIC, 'latin1');
    const add = (body: Buffer, id = sha256(body)): void => {
      out.u32(body.length).text(id, 'hex');
      if (out.length + body.length < WRITE_BYTES) return void out.bytes(body);
      disk.write(file, out.view());
      disk.write(file, body);
      out.length = 0;
    };
    add(Buffer.from(JSON.stringify(header)));
    for (const { id, body } of trees) add(body, id);
    // An empty blob ends the record, so that a cut-off file shows.
    add(Buffer.alloc(0));
    disk.write(file, out.view());
    disk.fsync(file);
  });
}

/** Yields undefined for each blob that fails its checksum, and last if the file is otherwise damaged. */
function* blobsOf(file: OpenFile): Generator<Blob | undefined> {
  const { size } = disk.fstat(file);
  const marked = disk.read(file, Buffer.alloc(MAGIC.length), 0).toString('latin1') === MAGIC;
  for (let at = MAGIC.length; at + PREFIX_BYTES <= size;) {
    const prefix = disk.read(file, Buffer.alloc(PREFIX_BYTES), at);
    const length = prefix.readUInt32LE();
    if (length > size - at - PREFIX_BYTES) break;
    const body = disk.read(file, Buffer.allocUnsafe(length), at + PREFIX_BYTES);
    const id = sha256(body);
    at += PREFIX_BYTES + length;
    if (id !== prefix.toString('hex', 4)) yield undefined;
    else if (length > 0) yield { id, body };
    else if (at === size && marked) return;
  }
  yield undefined;
}

function parseHeader<Header>(blob: Blob | undefined, schema: z.ZodType<Header>): Header | undefined {
  return blob?.body[0] === '{'.charCodeAt(0) && blob.body.at(-1) === '}'.charCodeAt(0)
    ? schema.safeParse(parseObject(blob.body.toString())).data
    : undefined;
}

function reading<Result>(
  path: BytePath,
  use: (blobs: Generator<Blob | undefined>) => Result,
): Result | undefined {
  try {
    return withFile(path, 'read', (file) => use(blobsOf(file)));
  } catch (error) {
    if (hasCode(error, 'disk-error')) return undefined;
    throw error;
  }
}

export function readHeader(path: BytePath): RecordHeader | undefined {
  return readHeaderAs(path, headerSchema);
}

export function readHeaderAs<Header>(path: BytePath, schema: z.ZodType<Header>): Header | undefined {
  return reading(path, ([first]) => parseHeader(first, schema));
}

/** Hands over every tree that is intact, and says whether the whole record is. */
export function readTrees(path: BytePath, use: (tree: Blob) => void): boolean {
  const sound = reading(path, (blobs) => {
    let whole = parseHeader(blobs.next().value as Blob | undefined, headerSchema) !== undefined;
    for (const blob of blobs) {
      if (blob) use(blob);
      else whole = false;
    }
    return whole;
  });
  return sound ?? false;
}

export interface LiveRecords {
  /** Oldest first. */
  records: { number: number; header: RecordHeader | undefined }[];
  /** The number of the last; 0 if there is none. */
  newest: number;
  /** False if any is missing, or its header cannot be read. */
  complete: boolean;
}

/** The records that count: the last checkpoint and all after it. */
export function liveRecords(layout: Layout): LiveRecords {
  const records: LiveRecords['records'] = [];
  for (const number of recordNumbers(layout).reverse()) {
    const header = readHeader(recordPath(layout, number));
    records.push({ number, header });
    if (header?.checkpoint) break;
  }
  const newest = records[0]?.number ?? 0;
  const unbroken = records.every(({ number, header }, index) => header && number === newest - index);
  records.reverse();
  return { records, newest, complete: unbroken && (records[0]?.header?.checkpoint ?? true) };
}

/** The snapshots that are left, oldest first, once `records` have been applied to `known`. */
export function snapshotsAfter(known: Snapshot[], records: LiveRecords['records']): Snapshot[] {
  const snapshots = new Map(known.map((snapshot) => [snapshot.number, snapshot]));
  for (const { header } of records) {
    // A checkpoint says nothing of the snapshots that came after it.
    const last = (header?.checkpoint && header.snapshots.at(-1)?.number) || 0;
    if (last > 0) for (const number of snapshots.keys()) if (number <= last) snapshots.delete(number);
    for (const number of header?.dropped ?? []) snapshots.delete(number);
    for (const snapshot of header?.snapshots ?? []) snapshots.set(snapshot.number, snapshot);
  }
  return [...snapshots.values()].sort((a, b) => a.number - b.number);
}
