// A helper that describes any tree, with digests to match, and lets a test replace any of its answers.
import type { Duplex } from 'node:stream';
import { ByteWriter } from '../../electron/engine/bytes.ts';
import { hashOfHashes, sha256 } from '../../electron/engine/hash.ts';
import { Inbox } from '../../electron/engine/remote/helper/inbox.ts';
import { OPERATIONS } from '../../electron/engine/remote/helper/session.ts';
import { encodeTree } from '../../electron/engine/tree/codec.ts';
import type { Node } from './mock-server.ts';

export const [DATA, END, FAILURE, , PROGRESS] = [0, 1, 2, 3, 4];
export const [RAW, DEFLATE, LZMA, ZEROS] = [0, 1, 2, 3];
const FACTS = {
  clock: '1',
  rootPath: '/film',
  volumes: '',
  holes: 0,
  users: {},
  groups: {},
  unread: [],
  specials: [],
};
const DIGESTS_BYTES = 32;

export function frame(kind: number, data: Buffer = Buffer.alloc(0), codec = RAW, length = data.length) {
  return new ByteWriter()
    .u8((kind << 4) | codec)
    .u32(length)
    .u32(data.length)
    .bytes(data)
    .view();
}

export const sized = (data: Buffer) => new ByteWriter().u32(data.length).bytes(data).view();

const encoded = new WeakMap<Node[], ReturnType<typeof encodeTree>>();

function encode(nodes: Node[]) {
  if (!encoded.has(nodes)) encoded.set(nodes, encodeTree(nodes.map(toEntry)));
  return encoded.get(nodes);
}

function toEntry({ name, target, children, content = '', size = content.length, seconds = 10n ** 9n }: Node) {
  const common = { name, mode: 0o755, uid: 0, gid: 0, mtime: seconds * 10n ** 9n };
  if (target !== undefined) return { ...common, kind: 'link', target };
  if (children) return { ...common, kind: 'folder', tree: encode(children).ref };
  return { ...common, kind: 'file', size, linkGroup: 0, stamp: 0 };
}

/** A stored listing begins with the same records that cross the wire. */
export function records(nodes: Node[]) {
  const { body } = encode(nodes);
  return body.subarray(DIGESTS_BYTES + 4, DIGESTS_BYTES + 4 + body.readUInt32LE(DIGESTS_BYTES));
}

/** It claims one entry, so that the client asks for all of it at once. */
export function summary(nodes: Node[]) {
  const { shape, stamp } = encode(nodes).ref;
  return new ByteWriter()
    .text(shape + stamp, 'hex')
    .u32(1)
    .view();
}

export function scanAnswer(tree: Node[], facts = {}) {
  const json = Buffer.from(JSON.stringify({ ...FACTS, ...facts }));
  return Buffer.concat([sized(json), records([{ name: '', children: [] }]), summary(tree)]);
}

const filesIn = (nodes: Node[]) => nodes.filter(({ target, children }) => target === undefined && !children);
const inScanOrder = (nodes: Node[]) => [
  ...filesIn(nodes),
  ...nodes.flatMap(({ children }) => (children ? inScanOrder(children) : [])),
];
const deepListing = (nodes: Node[]) => [
  sized(records(nodes)),
  Buffer.alloc(4 * filesIn(nodes).length),
  ...nodes.flatMap(({ children }) => (children ? deepListing(children) : [])),
];

/** A read is taken to be for every file that is not in `held`. An answer may return bytes, or write them itself. */
export async function serveHelper(stream: Duplex, tree: Node[], held: Node[], overrides = {}) {
  const contents = () =>
    inScanOrder(tree).flatMap((file) => (held.includes(file) ? [] : (file.content ?? '')));
  const answers = {
    open: () => frame(END),
    scan: () => frame(END, scanAnswer(tree)),
    list: () => frame(END, Buffer.concat(deepListing(tree))),
    read: () =>
      Buffer.concat([
        frame(DATA, Buffer.from(contents().join(''))),
        frame(END, Buffer.from(hashOfHashes(contents().map(sha256)), 'hex')),
      ]),
    ...overrides,
  };
  const inbox = new Inbox(stream);
  stream.write('LIFEBOAT READY');
  await inbox.skipThrough(['\n'], 100);
  for (let header; (header = await inbox.take(6));) {
    await inbox.take(header.readUInt32LE(2));
    const answer = (answers[OPERATIONS[header[0]]] ?? answers.open)(stream);
    if (answer) stream.write(answer);
  }
}
