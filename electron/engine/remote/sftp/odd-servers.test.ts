import { Duplex } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { SftpClient } from './client.ts';
import {
  encodePacket,
  type Field,
  PACKET,
  type Packet,
  PacketSplitter,
  STATUSES,
  type Status,
} from './packets.ts';
import { Requests } from './requests.ts';

type Respond = (request: Packet, id: number) => Buffer;

const bytes = (text: string) => Buffer.from(text);
const status = (id: number, name: Status) => encodePacket(PACKET.status, [id, STATUSES.indexOf(name)]);
const PATH = bytes('/film');
const SIZE_AND_MODE = [0b101, 9n, 0o100644];
const protocol = { code: 'protocol' };

function start(respond: Respond, opening = [encodePacket(PACKET.version, [3])]): Promise<SftpClient> {
  const splitter = new PacketSplitter();
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      for (const request of splitter.push(chunk)) {
        if (request.type === PACKET.init) opening.forEach((piece) => this.push(piece));
        else this.push(respond(request, request.uint32()));
      }
      done();
    },
  });
  const requests = new Requests(stream, () => new Error('closed'));
  return requests.ready.then(() => new SftpClient(requests));
}

/** Serves one folder: `page` gives the fields of each NAME packet in turn, or a status. */
function folderOf(
  page: (index: number) => Field[] | Status,
  otherwise: Respond = (_, id) => status(id, 'ok'),
): Respond {
  let index = 0;
  return (request, id) => {
    if (request.type === PACKET.opendir) return encodePacket(PACKET.handle, [id, bytes('h')]);
    if (request.type !== PACKET.readdir) return otherwise(request, id);
    const answer = page(index++);
    return typeof answer === 'string' ? status(id, answer) : encodePacket(PACKET.name, [id, ...answer]);
  };
}

const oneName = (name: string, longName = '') => [1, bytes(name), bytes(longName), ...SIZE_AND_MODE];
const only = (fields: Field[]) => (index: number) => (index === 0 ? fields : 'end-of-file');

describe('an unusual SFTP server', () => {
  it('may answer reads short, even when the file is closed meanwhile', async () => {
    const content = bytes('the quick brown fox');
    let open = true;
    const client = await start((request, id) => {
      if (request.type === PACKET.close) open = false;
      if (!open) return status(id, 'ok');
      request.bytes();
      const offset = request.uint64();
      const data = content.subarray(offset, offset + Math.min(3, request.uint32()));
      return data.length > 0 ? encodePacket(PACKET.data, [id, data]) : status(id, 'end-of-file');
    });
    const handle = bytes('h');
    const results = await Promise.all([
      client.read(handle, 4, 11),
      client.read(handle, 16, 99),
      client.close(handle),
    ]);
    expect(results).toEqual([bytes('quick brown'), bytes('fox'), undefined]);
  });

  it('may send its greeting and version a byte at a time', async () => {
    const opening = Buffer.concat([
      bytes('Hello\n'),
      encodePacket(PACKET.version, [3, bytes('a'), bytes('1')]),
    ]);
    const client = await start(
      (_, id) => encodePacket(PACKET.name, [id, ...oneName('/home')]),
      [...opening].map((byte) => Buffer.of(byte)),
    );
    expect(await client.realpath(PATH)).toEqual(bytes('/home'));
  });

  it('may leave out owner and dates, and add extensions', async () => {
    const fields = [0x8000_0005, 9n, 0o100644, 1, bytes('colour'), bytes('blue')];
    const client = await start((_, id) => encodePacket(PACKET.attributes, [id, ...fields]));
    expect(await client.stat(PATH)).toEqual({ size: 9, mode: 0o100644, uid: 0, gid: 0, mtime: 0 });
  });

  it('never has a file of unknown size taken for an empty one', async () => {
    const client = await start((_, id) => encodePacket(PACKET.attributes, [id, 0b100, 0o100644]));
    await expect(client.stat(PATH)).rejects.toMatchObject({ status: 'unsupported' });
  });

  it('is asked again for what its listing leaves out', async () => {
    const bare = [2, bytes('shot'), bytes(''), 0, bytes('vanished'), bytes(''), 0];
    const client = await start(
      folderOf(only(bare), (request, id) => {
        if (String(request.bytes()) !== '/film/shot') return status(id, 'no-such-file');
        return encodePacket(PACKET.attributes, [id, ...SIZE_AND_MODE]);
      }),
    );
    expect(await client.list(PATH)).toMatchObject([{ name: bytes('shot'), attributes: { size: 9 } }]);
  });

  it.each([
    ['-rw-r--r--    1 render   lighting        9 Mar 25 14:29 shot', 'render', 'lighting'],
    ['-rw-r--r--    1 render   domain users    9 Mar 25 14:29 shot', undefined, undefined],
    ['shot', undefined, undefined],
  ])('names an owner only if the long name is clear: %s', async (longName, owner, group) => {
    const [entry] = await (await start(folderOf(only(oneName('shot', longName))))).list(PATH);
    expect([entry?.owner, entry?.group]).toEqual([owner, group]);
  });

  it('fails a listing that breaks off, but not one that complains past its end', async () => {
    const listing = async (pages: (Field[] | Status)[]) =>
      (await start(folderOf((index) => pages[index] ?? 'failure'))).list(PATH);
    await expect(listing([oneName('a')])).rejects.toMatchObject({ status: 'failure' });
    expect(await listing([oneName('a'), oneName('b'), 'end-of-file'])).toHaveLength(2);
  });
});

describe('a broken SFTP server', () => {
  it.each<[string, Respond]>([
    ['a huge packet', () => Buffer.of(0x7f, 0xff, 0xff, 0xff)],
    ['an empty packet', () => Buffer.alloc(4)],
    ['an unknown id', (_, id) => encodePacket(PACKET.data, [id + 99, bytes('a')])],
    ['the wrong type', (_, id) => encodePacket(PACKET.handle, [id, bytes('a')])],
    ['success with no data', (_, id) => status(id, 'ok')],
    ['a field longer than its packet', (_, id) => encodePacket(PACKET.data, [id, 4])],
    ['more than was asked', (_, id) => encodePacket(PACKET.data, [id, bytes('12345')])],
  ])('ends the session with %s', async (_, respond) => {
    const client = await start(respond);
    await expect(client.read(bytes('h'), 0, 4)).rejects.toMatchObject(protocol);
    await expect(client.stat(PATH)).rejects.toMatchObject(protocol);
  });

  it('cannot claim an impossible size', async () => {
    const client = await start((_, id) => encodePacket(PACKET.attributes, [id, 0b101, 2n ** 63n, 0o100644]));
    await expect(client.stat(PATH)).rejects.toMatchObject(protocol);
  });

  it.each(['../up', 'a/b', '', 'a\0b'])('cannot list the name %j', async (name) => {
    const client = await start(folderOf(only(oneName(name))));
    await expect(client.list(PATH)).rejects.toMatchObject(protocol);
  });

  it.each([
    ['many names', [1000, ...Array.from({ length: 1000 }, () => [bytes('a'), bytes(''), 0]).flat()]],
    ['many bytes', oneName('a', 'x'.repeat(250_000))],
  ])('cannot list without end: %s', async (_, page) => {
    const client = await start(folderOf(() => page));
    await expect(client.list(PATH)).rejects.toMatchObject(protocol);
  });

  it('cannot greet without end, or speak another version', async () => {
    const respond: Respond = (_, id) => status(id, 'ok');
    await expect(start(respond, [Buffer.alloc(70_000, 'x')])).rejects.toMatchObject(protocol);
    await expect(start(respond, [encodePacket(PACKET.version, [2])])).rejects.toMatchObject({
      code: 'sftp-unavailable',
    });
  });
});
