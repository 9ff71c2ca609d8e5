// SFTP servers that are not a plain OpenSSH.
import fs from 'node:fs';
import { Duplex, PassThrough } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import { encodePacket, PACKET, PacketSplitter } from '../../electron/engine/remote/sftp/packets.ts';
import { Requests } from '../../electron/engine/remote/sftp/requests.ts';
import { draftOf } from '../../electron/engine/target/draft.ts';
import { SftpTarget } from '../../electron/engine/target/sftp/target.ts';
import { Jail } from '../../electron/practice/jail.ts';
import { serveSftp } from '../../electron/practice/sftp-service.ts';
import { useSite } from '../rig/mirror.ts';
import { openSite } from '../rig/site.ts';
import { dice } from '../rig/trees.ts';
import {
  apply,
  attributes,
  DONE,
  file,
  folder,
  hardLink,
  link,
  newMeter,
  removal,
  scan,
  staged,
  WHEN,
} from './changes.ts';

const { site } = useSite();
const DATA = dice('servers').bytes(400_000);

async function siteWith(flags: string) {
  const special = await openSite({ sshd: [`ForceCommand internal-sftp ${flags}`] });
  onTestFinished(special.close);
  return special;
}

/** The practice studio's service, behind `alter`, which may change a request's fields after its id. */
async function practice(alter: Record<number, (request) => unknown[]> = {}) {
  const jail = fs.mkdtempSync(site().at('jail-'));
  const [up, altered, down] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const splitter = new PacketSplitter();
  up.on('data', (chunk) => {
    for (const request of splitter.push(chunk)) {
      const change = alter[request.type];
      const length = Buffer.alloc(4);
      length.writeUInt32BE(request.body.length);
      altered.write(
        change
          ? encodePacket(request.type, [request.uint32(), ...change(request)])
          : Buffer.concat([length, request.body]),
      );
    }
  });
  onTestFinished(serveSftp(Duplex.from({ readable: altered, writable: down }), new Jail(jail)));
  const requests = new Requests(Duplex.from({ readable: down, writable: up }), () => new Error('closed'));
  await requests.ready;
  return { jail, target: new SftpTarget(requests, '/film', await newMeter(), async () => undefined) };
}

test('a read-only server is named as such, whatever the change', async () => {
  const { apply, found, list } = await staged(await siteWith('-R'), 'sftp', 'touch old');
  for (const change of [
    file('a', 'a'),
    folder('b'),
    link('c', 'a'),
    removal(found.old),
    attributes(found.old, { mode: 0o600 }),
  ])
    await expect(apply(change)).rejects.toMatchObject({
      code: 'folder-unusable',
      message: expect.stringContaining('read-only'),
    });
  expect(list()).toEqual(['old']);
});

test('a server without extensions still replaces files, and tells what it could not do', async () => {
  const bare = await siteWith('-P posix-rename,hardlink,lsetstat,fsync,statvfs,limits');
  const { apply, found, list, read, stat } = await staged(bare, 'sftp', 'echo old > a; touch other');
  const outcomes = await apply(
    file('a', 'new', { replaces: found.a, linkGroup: 1 }),
    hardLink('b', 'a', 'new'),
    link('link', 'other'),
  );
  expect(outcomes).toEqual([
    DONE,
    { done: true, shortfalls: ['hard-link'] },
    { done: true, shortfalls: ['date'] },
  ]);
  expect([list(), read('a'), read('b')]).toEqual([['a', 'b', 'link', 'other'], 'new', 'new']);
  expect(stat('other').mtimeMs).toBe((WHEN - 100) * 1000);
});

test('a leftover draft that others could write to is not written into', async () => {
  const draft = draftOf('a');
  const { apply, stat, read } = await staged(
    site(),
    'sftp',
    `head -c 200000 /dev/zero > ../outside/theirs; ln ../outside/theirs ${draft}`,
  );
  expect(await apply(file('a', DATA))).toEqual([DONE]);
  expect([stat('a').nlink, read('../outside/theirs') === '\0'.repeat(200_000)]).toEqual([1, true]);
});

test('the practice studio takes every kind of change', async () => {
  const { jail, target } = await practice();
  const first = [
    folder(''),
    folder('dir'),
    file('dir/a', DATA, { linkGroup: 1 }),
    hardLink('b', 'dir/a', DATA),
    link('c', 'b'),
    file('d', 'd'),
  ];
  expect(await apply(target, first)).toEqual(first.map(() => DONE));
  const { found } = await scan(target.remote);
  const second = [
    file('d', 'new', { replaces: found.d }),
    removal(found['dir/a']),
    removal(found.dir),
    attributes(found.b, { mode: 0o600 }),
  ];
  expect(await apply(target, second)).toEqual(second.map(() => DONE));
  expect(fs.readdirSync(`${jail}/film`)).toEqual(['b', 'c', 'd']);
  expect([fs.readFileSync(`${jail}/film/c`).equals(DATA), fs.readFileSync(`${jail}/film/d`, 'utf8')]).toEqual(
    [true, 'new'],
  );
});

test("a server that takes a link's arguments in the standard's order gets them so", async () => {
  const { jail, target } = await practice({
    [PACKET.symlink]: (request) => [request.bytes(), request.bytes()].reverse(),
  });
  expect(await apply(target, [link('link', '/elsewhere')])).toEqual([DONE]);
  expect([fs.readdirSync(jail), fs.readdirSync(`${jail}/film`)]).toEqual([['film'], ['link']]);
  expect(fs.readlinkSync(`${jail}/film/link`)).toBe('/elsewhere');
});

test('a file that a server cuts short without a word does not land', async () => {
  const { jail, target } = await practice({
    [PACKET.write]: (request) => [request.bytes(), BigInt(request.uint64()), request.bytes().subarray(1)],
  });
  expect(await apply(target, [file('a', 'whole')])).toMatchObject([{ done: false, cause: 'refused' }]);
  expect(fs.readdirSync(`${jail}/film`)).toEqual([]);
});
