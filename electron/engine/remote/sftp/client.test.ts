import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { HEEDING_PERMISSIONS } from '../../../../build/tools.mjs';
import { SftpClient } from './client.ts';
import { Requests } from './requests.ts';

const SERVERS = [
  '/usr/lib/openssh/sftp-server',
  '/usr/libexec/openssh/sftp-server',
  '/usr/libexec/sftp-server',
  '/usr/lib/ssh/sftp-server',
];
const closed = new Error('closed');

let folder: string;
const at = (name: string) => Buffer.from(join(folder, name));

beforeEach(() => {
  folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'lifeboat-sftp-')));
  return () => fs.rmSync(folder, { recursive: true });
});

async function connect(greeting = '') {
  const program = SERVERS.find((path) => fs.existsSync(path));
  if (!program) throw new Error("OpenSSH's sftp-server is missing: apt-get install openssh-server");
  const command = [...HEEDING_PERMISSIONS, program];
  const server = spawn('sh', ['-c', 'printf %s "$0"; exec "$@"', greeting, ...command], { cwd: folder });
  onTestFinished(() => void server.kill());

  const writes: Buffer[] = [];
  const stream = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      writes.push(chunk);
      server.stdin.write(chunk, done);
    },
  });
  server.stdin.on('error', () => stream.destroy());
  server.stdout.on('data', (chunk) => stream.push(chunk)).on('end', () => stream.push(null));
  const requests = new Requests(stream, () => closed);
  await requests.ready;
  return { client: new SftpClient(requests), server, writes };
}

describe("the SFTP client, against OpenSSH's server", () => {
  it('describes files and links', async () => {
    fs.writeFileSync(at('shot'), 'frames');
    fs.chmodSync(at('shot'), 0o640);
    fs.utimesSync(at('shot'), 1, 3_000_000_000);
    fs.symlinkSync('shot', at('latest'));
    const { client } = await connect();

    const { uid, gid } = fs.statSync(at('shot'));
    const expected = { size: 6, mode: 0o100640, uid, gid, mtime: 3_000_000_000 };
    expect(await client.stat(at('latest'))).toEqual(expected);
    expect(await client.fstat(await client.open(at('shot')))).toEqual(expected);
    expect((await client.lstat(at('latest'))).mode & fs.constants.S_IFMT).toBe(fs.constants.S_IFLNK);
    expect(await client.readlink(at('latest'))).toEqual(Buffer.from('shot'));
    expect(await client.realpath(Buffer.from('.'))).toEqual(Buffer.from(folder));
  });

  it('lists names as bytes, with their owners, in two round trips', async () => {
    const names = [Buffer.from([0x63, 0xe9, 0xff]), Buffer.from('two\nlines and spaces')];
    for (const name of names) fs.writeFileSync(Buffer.concat([at('/'), name]), '');
    const { client, writes } = await connect();
    writes.length = 0;

    const entries = await client.list(at(''));
    expect(writes).toHaveLength(2);
    expect(entries.map(({ name }) => name).sort(Buffer.compare)).toEqual(names);
    expect(entries[0]?.owner).toBe(userInfo().username);
  });

  it('lists 3,000 names in four round trips', async () => {
    for (let index = 0; index < 3000; index++) fs.writeFileSync(at(`frame${index}`), '');
    const { client, writes } = await connect();
    writes.length = 0;

    const entries = await client.list(at(''));
    expect(writes).toHaveLength(4);
    expect(new Set(entries.map(({ name }) => name.toString())).size).toBe(3000);
  });

  it('tells an empty folder from one that it may not search', async () => {
    fs.mkdirSync(at('empty'));
    fs.mkdirSync(at('locked'));
    fs.writeFileSync(at('locked/shot'), '');
    fs.chmodSync(at('locked'), 0o400);
    const { client } = await connect();

    const locked = await client.list(at('locked')).catch((error: unknown) => error);
    fs.chmodSync(at('locked'), 0o700);
    expect(locked).toMatchObject({ status: 'permission-denied' });
    expect(await client.list(at('empty'))).toEqual([]);
  });

  it('reads any range, and stops where the file does', async () => {
    const content = randomBytes(1_000_003);
    fs.writeFileSync(at('cache'), content);
    const { client } = await connect();
    const handle = await client.open(at('cache'));

    expect((await client.read(handle, 7, 600_000)).equals(content.subarray(7, 600_007))).toBe(true);
    expect((await client.read(handle, 900_000, 500_000)).equals(content.subarray(900_000))).toBe(true);
    expect(await client.read(handle, 2_000_000, 10)).toHaveLength(0);
    await client.close(handle);
    await expect(client.read(handle, 0, 1)).rejects.toMatchObject({ status: 'failure' });
  });

  it('reads past 4 GiB', async () => {
    const descriptor = fs.openSync(at('sparse'), 'w');
    fs.writeSync(descriptor, 'tail', 2 ** 32 + 5);
    fs.closeSync(descriptor);
    const { client } = await connect();

    expect((await client.stat(at('sparse'))).size).toBe(2 ** 32 + 9);
    expect(String(await client.read(await client.open(at('sparse')), 2 ** 32 + 5, 4))).toBe('tail');
  });

  it('names a refusal and carries on', async () => {
    fs.writeFileSync(at('secret'), '', { mode: 0 });
    const { client } = await connect();

    await expect(client.list(at('absent'))).rejects.toMatchObject({ status: 'no-such-file' });
    await expect(client.open(at('secret'))).rejects.toMatchObject({ status: 'permission-denied' });
    expect(await client.stat(at('secret'))).toMatchObject({ size: 0 });
  });

  it("sends one turn's requests in one write", async () => {
    const { client, writes } = await connect();
    writes.length = 0;
    await Promise.all(Array.from({ length: 500 }, () => client.stat(at(''))));
    expect(writes).toHaveLength(1);
  });

  it("skips a login shell's greeting", async () => {
    const { client } = await connect('Welcome to the render farm!\n\x1b[1mDisk is 91% full\x1b[0m\n');
    expect(await client.realpath(Buffer.from('.'))).toEqual(Buffer.from(folder));
  });

  it('rejects pending and later calls when the server dies', async () => {
    const { client, server } = await connect();
    server.kill('SIGKILL');
    await expect(client.stat(at(''))).rejects.toBe(closed);
    await expect(client.list(at(''))).rejects.toBe(closed);
  });
});
