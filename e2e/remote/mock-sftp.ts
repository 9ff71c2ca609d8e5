// An SFTP server that describes any tree, and lets a test replace any of its answers.
import type { Duplex } from 'node:stream';
import { encodeAttributes } from '../../electron/engine/remote/sftp/attributes.ts';
import { encodePacket, PACKET, PacketSplitter, STATUSES } from '../../electron/engine/remote/sftp/packets.ts';
import type { Node } from './mock-server.ts';

const NAMES_PER_PACKET = 500;
const bytes = (text: string) => Buffer.from(text, 'latin1');
const status = (name) => [PACKET.status, STATUSES.indexOf(name)];

function attributes({ target, children, content = '', size = content.length, seconds = 10n ** 9n }: Node) {
  const type = target !== undefined ? 0o120000 : children ? 0o040000 : 0o100000;
  return encodeAttributes({
    size,
    mode: type | 0o755,
    uid: 0,
    gid: 0,
    mtime: Number(BigInt.asUintN(32, seconds)),
  });
}

export const names = (nodes: Node[]) => [
  PACKET.name,
  nodes.length,
  ...nodes.flatMap((node) => [bytes(node.name), bytes(''), ...attributes(node)]),
];

/** Each answer is a packet's type and fields. The tree may contain itself. */
export function serveSftp(stream: Duplex, tree: Node[], _held: Node[], overrides = {}) {
  const handles = new Map<string, { node: Node; listed: number }>();
  let opened = 0;
  const find = (path: string) =>
    path
      .split('/')
      .slice(2)
      .reduce((node, name) => node.children.find((child) => child.name === name), {
        name: '',
        children: tree,
      });
  const open = (path: string) => {
    handles.set(String(++opened), { node: find(path), listed: 0 });
    return [PACKET.handle, bytes(String(opened))];
  };
  const answers = {
    realpath: () => names([{ name: '/film' }]),
    stat: () => [PACKET.attributes, ...attributes(find('/film'))],
    lstat: (path) => [PACKET.attributes, ...attributes(find(path.replace(/\/\.$/, '')))],
    fstat: (handle) => [PACKET.attributes, ...attributes(handles.get(handle).node)],
    readlink: (path) => names([{ name: find(path).target }]),
    open,
    opendir: open,
    close: (handle) => (handles.delete(handle), status('ok')),
    readdir(handle) {
      const folder = handles.get(handle);
      const page = folder.node.children.slice(folder.listed, (folder.listed += NAMES_PER_PACKET));
      return page.length > 0 ? names(page) : status('end-of-file');
    },
    read(handle, request) {
      const data = (handles.get(handle)?.node.content ?? '').slice(request.uint64());
      return data ? [PACKET.data, bytes(data)] : status('end-of-file');
    },
    ...overrides,
  };
  const kinds = Object.fromEntries(Object.entries(PACKET).map(([name, type]) => [type, name]));
  const respond = (request) => {
    if (request.type === PACKET.init) return encodePacket(PACKET.version, [3]);
    const id = request.uint32();
    const [type, ...fields] = answers[kinds[request.type]](request.bytes().toString('latin1'), request);
    return encodePacket(type, [id, ...fields]);
  };
  const splitter = new PacketSplitter();
  void (async () => {
    for await (const chunk of stream)
      for (const request of splitter.push(chunk))
        if (!stream.write(respond(request))) await new Promise((resolve) => stream.once('drain', resolve));
  })().catch(() => undefined);
}
