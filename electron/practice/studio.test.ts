import { execFile } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import ssh2, { type ParsedKey, type SFTPWrapper } from 'ssh2';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { generateKey } from '../engine/ssh/keys/generate.ts';
import { keepKey } from './keys.ts';
import { openStudio, type Studio } from './studio.ts';

const link = { bitsPerSecond: 1e9, roundTripMs: 0 };
const { NO_SUCH_FILE, PERMISSION_DENIED } = ssh2.utils.sftp.STATUS_CODE;

let scratch: string;
let folder: string;
let studio: Studio;

beforeEach(async () => {
  scratch = fs.mkdtempSync(join(tmpdir(), 'lifeboat-studio-'));
  folder = join(scratch, 'café "100%" studio');
  studio = await openStudio(folder, { link });
  return async () => {
    await studio.close();
    fs.rmSync(scratch, { recursive: true });
  };
});

const ownKey = () => keepKey(join(folder, 'user_key')).parsed;

async function signIn(key: ParsedKey = ownKey()): Promise<ssh2.Client> {
  const port = Number(/Port (\d+)/.exec(fs.readFileSync(studio.sshConfig, 'utf8'))?.[1]);
  const client = new ssh2.Client().on('error', () => client.destroy());
  onTestFinished(() => void client.destroy());
  const username = 'artist';
  client.connect({ host: '127.0.0.1', port, username, authHandler: [{ type: 'publickey', username, key }] });
  await once(client, 'ready');
  return client;
}

/** Calls through ssh2's SFTP client, which shares no code with the studio. */
async function openSftp() {
  const client = await signIn();
  const sftp = await promisify(client.sftp.bind(client))();
  return (method: keyof SFTPWrapper, ...values: unknown[]) => promisify(sftp[method].bind(sftp))(...values);
}

function survey(tree: string) {
  const paths = fs.readdirSync(tree, { recursive: true, encoding: 'utf8' });
  const entries = paths.map((path) => [path, fs.lstatSync(join(tree, path))] as const);
  return new Map(
    entries
      .filter(([, stats]) => stats.isFile())
      .map(([path, { size, mtimeMs }]) => [path, { size, mtimeMs }]),
  );
}

describe('the practice studio', () => {
  it("serves its whole film to OpenSSH's client, through its own ssh_config", async () => {
    const copy = join(scratch, 'copy');
    await promisify(execFile)('sftp', [
      '-F',
      studio.sshConfig,
      '-oBatchMode=yes',
      '-rpq',
      studio.source,
      copy,
    ]);

    const files = survey(studio.tree);
    expect(files.size).toBeGreaterThan(300);
    expect(survey(copy)).toEqual(files);
    for (const path of files.keys()) {
      expect(fs.readFileSync(join(copy, path)).equals(fs.readFileSync(join(studio.tree, path)))).toBe(true);
    }
    expect(fs.readdirSync(join(copy, 'deliveries'))).toEqual([]);
  });

  it('refuses a foreign key, and its own key with a foreign signature', async () => {
    const foreign = generateKey().parsed;
    const forged = Object.assign(ownKey(), { sign: (data: Buffer) => foreign.sign(data) });
    await expect(signIn(foreign)).rejects.toMatchObject({ level: 'client-authentication' });
    await expect(signIn(forged)).rejects.toMatchObject({ level: 'client-authentication' });
  });

  it('refuses commands and other subsystems', async () => {
    const client = await signIn();
    await expect(promisify(client.exec.bind(client))('true')).rejects.toThrow('Unable to exec');
    await expect(promisify(client.subsys.bind(client))('other')).rejects.toThrow('Unable to start subsystem');
  });

  it('serves nothing outside its folder', async () => {
    fs.symlinkSync(folder, join(studio.tree, 'way-out'));
    const call = await openSftp();

    for (const path of ['../user_key', '/film/../../user_key', join(folder, 'user_key')]) {
      await expect(call('open', path, 'r')).rejects.toMatchObject({ code: NO_SUCH_FILE });
    }
    const denied = { code: PERMISSION_DENIED };
    await expect(call('open', '/film/way-out/user_key', 'r')).rejects.toMatchObject(denied);
    await expect(call('lstat', '/film/way-out/user_key')).rejects.toMatchObject(denied);
    for (const method of ['opendir', 'stat', 'realpath'] as const) {
      await expect(call(method, '/film/way-out')).rejects.toMatchObject(denied);
    }
    expect(await call('readdir', '/..')).toMatchObject([{ filename: 'film' }]);
    expect(await call('readlink', '/film/editorial/latest.txt')).toBe('rough cut.txt');
    expect(await call('realpath', 'film/editorial/latest.txt')).toBe('/film/editorial/rough cut.txt');
  });

  it('changes nothing outside its folder', async () => {
    fs.symlinkSync(folder, join(studio.tree, 'way-out'));
    fs.symlinkSync(join(folder, 'user_key'), join(studio.tree, 'key'));
    const outside = () => [fs.readdirSync(folder), fs.statSync(join(folder, 'user_key')).ctimeMs];
    const before = outside();
    const call = await openSftp();
    const writes: Parameters<typeof call>[] = [
      [
        'open',
        '/film/way-out/new',
        ssh2.utils.sftp.OPEN_MODE.WRITE | ssh2.utils.sftp.OPEN_MODE.CREAT | ssh2.utils.sftp.OPEN_MODE.EXCL,
      ],
      ['open', '/film/key', 'r+'],
      ['chmod', '/film/key', 0],
      ['unlink', '/film/way-out/user_key'],
      ['rename', '/film/README.md', '/film/way-out/new'],
      ['rename', '/film/way-out/user_key', '/film/new'],
      ['rename', '/', '/film/new'],
      ['ext_openssh_rename', '/film/README.md', '/film/way-out/user_key'],
      ['ext_openssh_hardlink', '/film/key', '/film/new'],
      ['mkdir', '/film/way-out/new'],
      ['rmdir', '/'],
      ['symlink', '/film/way-out/new', '/film/way-out/new'],
    ];
    for (const write of writes)
      await expect(call(...write), String(write)).rejects.toMatchObject({ code: PERMISSION_DENIED });
    expect(outside()).toEqual(before);
  });

  it('keeps its project, keys and calendar when it is opened again', async () => {
    const firstDay = await studio.workADay();
    const hostKey = () => fs.readFileSync(join(folder, 'known_hosts'), 'utf8').split(' ')[2];
    const before = { source: studio.source, files: survey(studio.tree), hostKey: hostKey() };
    const userKey = ownKey();
    await signIn();
    await studio.close();

    studio = await openStudio(folder, { link });
    expect({ source: studio.source, files: survey(studio.tree), hostKey: hostKey() }).toEqual(before);
    await expect(signIn(userKey)).resolves.toBeInstanceOf(ssh2.Client);
    expect(await studio.workADay()).toEqual(firstDay);
  });

  it('does ordinary work, day after day, and counts it truly', async () => {
    for (let day = 0; day < 30; day++) {
      const before = survey(studio.tree);
      const counts = await studio.workADay();
      const seen = { edited: 0, added: 0, removed: before.size };
      for (const [path, { size, mtimeMs }] of survey(studio.tree)) {
        const old = before.get(path);
        expect(mtimeMs).toBeLessThan(Date.now() - 2000);
        expect(mtimeMs).toBeGreaterThanOrEqual(old?.mtimeMs ?? 0);
        if (old) seen.removed--;
        if (!old) seen.added++;
        else if (old.size !== size) seen.edited++;
      }
      expect(counts).toEqual(seen);
      expect(counts).toEqual({ edited: 12, added: 5, removed: 1 });
    }
  });

  it('can work a day on a tree that was wiped', async () => {
    fs.rmSync(studio.tree, { recursive: true });
    expect(await studio.workADay()).toEqual({ edited: 0, added: 5, removed: 0 });
  });
});
