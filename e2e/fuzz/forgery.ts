// Lies about a tree, with digests to match, so that they get past the check of the root's stamp.
import { ByteReader } from '../../electron/engine/bytes.ts';
import { encodeTree, readRecord } from '../../electron/engine/tree/codec.ts';
import { sized } from '../remote/mock-helper.ts';
import { ESCAPES, type Mutator } from './mutator.ts';

const NAMES = [
  ...ESCAPES,
  '',
  '.',
  'a\0',
  '\x1b[2J',
  '\xff\xfe',
  '.lifeboat',
  'x'.repeat(255),
  'x'.repeat(256),
];
const SECONDS = [-(2n ** 63n), -(2n ** 43n), -1n, 0n, 2n ** 32n, 2n ** 43n, 2n ** 63n - 1n];
const IDS = [0, 1, 2 ** 31, 2 ** 32 - 1];
const FIELDS = {
  name: NAMES,
  mode: [0, 0o100, 0o400, 0o7777],
  uid: IDS,
  gid: IDS,
  mtime: SECONDS.map((seconds) => seconds * 10n ** 9n + 999_999_999n),
  size: [0, 1, 5, 2 ** 32, 2 ** 53 - 1],
  linkGroup: [0, 1, 2 ** 53 - 1],
  target: [...NAMES, '/', 'x'.repeat(4095)],
};

/** Changes one field of one of `entries`, to an edge or to another entry's. */
export function falsify(entries, mutate: Mutator) {
  const { pick } = mutate.roll;
  const entry = pick(entries);
  const field = pick([
    'name',
    ...Object.keys(entry).filter((key) => key in FIELDS || key === 'hash' || key === 'tree'),
  ]);
  const value = pick([...(FIELDS[field] ?? []), pick(entries.filter((other) => field in other))[field]]);
  mutate.note(`the ${field} of`, entry.name, 'became', String(value));
  entry[field] = value;
}

function readDeep(input: ByteReader) {
  const [records, entries] = [new ByteReader(input.bytes(input.u32()), Error), []];
  while (!records.done) entries.push(readRecord(records));
  for (const entry of entries) if (entry.kind === 'file') entry.stamp = input.u32();
  for (const entry of entries) if (entry.kind === 'folder') entry.children = readDeep(input);
  return entries;
}

function writeDeep(entries) {
  const below = entries.flatMap((entry) => {
    const inner = entry.children && writeDeep(entry.children);
    if (inner) entry.tree = inner.ref;
    return inner?.listing ?? [];
  });
  const { ref, body } = encodeTree(entries);
  const stamps = Uint32Array.from(
    entries.filter(({ kind }) => kind === 'file'),
    ({ stamp }) => stamp,
  );
  const records = sized(body.subarray(36, 36 + body.readUInt32LE(32)));
  return { ref, listing: Buffer.concat([records, Buffer.from(stamps.buffer), ...below]) };
}

/** From the true answer to a deep `list`: a false one, and the summary that makes the client ask for it. */
export function forge(honest: Buffer, mutate: Mutator) {
  const top = readDeep(new ByteReader(honest, Error));
  const flat = (entries) => entries.flatMap((entry) => [entry, ...flat(entry.children ?? [])]);
  do falsify(flat(top), mutate);
  while (mutate.oneIn(3));
  const { ref, listing } = writeDeep(top);
  return { listing, summary: Buffer.from(`${ref.shape}${ref.stamp}01000000`, 'hex') };
}
