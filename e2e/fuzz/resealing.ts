// Changes to a mirror's own files beneath their checksums, as a faulty program or a stranger could make them.
import fs from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import { sha256 } from '../../electron/engine/hash.ts';
import { readTrees, writeBlobs } from '../../electron/engine/store/records.ts';
import { decodeTree, encodeTree } from '../../electron/engine/tree/codec.ts';
import { falsify } from './forgery.ts';
import { ESCAPES, type Mutator } from './mutator.ts';

const HEADER_AT = 16;
const PREFIX_BYTES = 36;

const rewrite = (file: string, change: (bytes: Buffer) => Buffer) =>
  fs.writeFileSync(file, change(fs.readFileSync(file)));

/** One with no checksum counts as written by hand. */
function document(file: string, mutate: Mutator) {
  rewrite(file, (bytes) =>
    mutate.json(Buffer.from(JSON.stringify({ ...JSON.parse(bytes.toString()), checksum: undefined }))),
  );
}

function journal(file: string, mutate: Mutator) {
  rewrite(file, (bytes) => {
    const lines = bytes.toString().split('\n').slice(0, -1);
    const at = mutate.roll.below(lines.length);
    const body = `${lines.with(at, mutate.json(Buffer.from(lines[at])).toString()).join('\n')}\n`;
    return Buffer.from(body + sha256(body));
  });
}

function packed(file: string, mutate: Mutator) {
  rewrite(file, (bytes) => {
    const start = bytes.length - 4 - bytes.readUInt32LE(bytes.length - 4);
    const index = deflateSync(mutate.json(inflateSync(bytes.subarray(start, -4))));
    return Buffer.concat([bytes.subarray(0, start), index, Buffer.from(Uint32Array.of(index.length).buffer)]);
  });
}

function spoilTree(body: Buffer, mutate: Mutator) {
  const entries = decodeTree(body);
  if (entries.length === 0 || mutate.oneIn(3)) return mutate.bytes(body);
  if (mutate.oneIn(4)) mutate.note('an alias', (mutate.roll.pick(entries).alias = mutate.roll.pick(ESCAPES)));
  else falsify(entries, mutate);
  return encodeTree(entries).body;
}

/** A changed tree has a new id, and so has each tree above it. */
function record(file: string, mutate: Mutator) {
  const [bytes, trees] = [fs.readFileSync(file), []];
  let header = bytes
    .subarray(HEADER_AT + PREFIX_BYTES)
    .subarray(0, bytes.readUInt32LE(HEADER_AT))
    .toString();
  readTrees(file, (tree) => trees.push(tree));
  function replace(tree, body: Buffer) {
    const [old, id] = [tree.id, sha256(body)];
    if (id === old) return;
    Object.assign(tree, { id, body });
    header = header.replaceAll(old, id);
    for (const above of trees)
      replace(above, Buffer.from(above.body.toString('hex').replaceAll(old, id), 'hex'));
  }
  const chosen = mutate.roll.pick(trees);
  if (mutate.oneIn(3)) header = JSON.stringify(mutate.value(JSON.parse(header)));
  else replace(chosen, spoilTree(chosen.body, mutate));
  writeBlobs(file, JSON.parse(header), trees);
}

function log(file: string, mutate: Mutator) {
  rewrite(file, (bytes) =>
    Buffer.from(bytes.toString().replace(/.+\n$/, (line) => `${mutate.json(Buffer.from(line))}\n`)),
  );
}

export const RESEALERS = { document, journal, packed, record, log };

export const rot = (file: string, mutate: Mutator) => rewrite(file, (bytes) => mutate.bytes(bytes));
