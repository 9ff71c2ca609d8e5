import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lifeboatAt } from './rig/lifeboat.ts';
import { useSite } from './rig/mirror.ts';
import { must } from './rig/process.ts';
import { freePort, makeKey } from './rig/sshd.ts';
import { differences, write } from './rig/trees.ts';

const { site, addMirror } = useSite();

let cases = 0;

/** A machine with no mirrors, and a source that holds one file. */
function newcomer() {
  const own = `newcomer-${++cases}`;
  const at = (...parts: string[]) => site().at(own, ...parts);
  write(at('tree'), 'a.txt', 'a');
  const cli = lifeboatAt({ at });
  const adding = (source = `studio:${at('tree')}`, folder = at('copies/film'), config = site().sshConfig) =>
    ['add', 'film', source, folder, '--ssh-config', config] as const;
  const configWith = (lines: string) => write(at(), 'config', `${lines}\nInclude ${site().sshConfig}\n`);
  const listing = async () => (await must('find', [at(), '-printf', '%p %s\n'])).stdout;

  async function expectRefusal(args: readonly string[], exit: number, code: string, words: RegExp) {
    const before = await listing();
    const plain = await cli.run(...args);
    expect(plain).toMatchObject({ code: exit, stdout: '' });
    expect(plain.stderr).toMatch(/^[^\n]+\n$/);
    expect(plain.stderr).toMatch(words);
    expect(await cli.json(...args)).toMatchObject({
      code: exit,
      body: { error: { code, message: plain.stderr.trim() } },
    });
    expect(await listing()).toBe(before);
  }
  return { at, cli, adding, configWith, expectRefusal };
}

describe('bad input gets one sentence and changes nothing', () => {
  test('a wrong address', async () => {
    const { adding, expectRefusal } = newcomer();
    await expectRefusal(
      adding(`ssh://127.0.0.1:${await freePort()}/x`),
      1,
      'unreachable',
      /127\.0\.0\.1.*; check/,
    );
  });

  test('a refused key', async () => {
    const { at, adding, expectRefusal } = newcomer();
    await makeKey(at('other_key'));
    const config = fs.readFileSync(site().sshConfig, 'utf8').replace(site().at('user_key'), at('other_key'));
    await expectRefusal(
      adding(undefined, undefined, write(at(), 'config', config)),
      1,
      'sign-in-needed',
      /refused/,
    );
  });

  test.each(['helper', 'sftp'])(
    'a source that is missing, a file or unreadable, over %s',
    async (transport) => {
      const { at, adding, expectRefusal } = newcomer();
      const from = (path: string) => [...adding(`studio:${path}`), '--transport', transport];
      await expectRefusal(from(at('nowhere')), 1, 'source-missing', /no folder ".*nowhere"; check the path/);
      await expectRefusal(from(at('tree/a.txt')), 1, 'source-missing', /not a folder/);
      fs.mkdirSync(at('closed'), 0o600);
      await expectRefusal(from(at('closed')), 1, 'source-unreadable', /cannot read/);
    },
  );

  test('a folder that holds other files, or is a file', async () => {
    const { at, adding, expectRefusal } = newcomer();
    write(at('documents'), 'letter.txt', 'mine');
    await expectRefusal(
      adding(undefined, at('documents')),
      1,
      'folder-not-empty',
      /already holds other files; choose/,
    );
    await expectRefusal(adding(undefined, at('documents/letter.txt')), 1, 'folder-unusable', /is a file/);
  });

  test('a folder whose path is too long for SQLite, though the longest that fits is synced', async () => {
    const ofLength = (bytes: number) => site().at('a'.repeat(200), 'b'.repeat(100), 'c').padEnd(bytes, 'c');
    await expect(addMirror({ folder: ofLength(481) })).rejects.toThrow(/over 480 bytes/);
    const mirror = await addMirror({ folder: ofLength(480) });
    write(mirror.tree, 'a.txt', 'a');
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced' });
  });

  test('a folder that cannot be made', async () => {
    const { at, adding, expectRefusal } = newcomer();
    fs.mkdirSync(at('locked'), 0o555);
    await expectRefusal(adding(undefined, at('locked/a/b')), 1, 'disk-error', /permission denied/);
  });

  test("a folder inside anyone's mirror, even by way of a link", async () => {
    const { at, adding, expectRefusal } = newcomer();
    const other = await addMirror();
    fs.symlinkSync(other.current, at('shortcut'));
    await expectRefusal(
      adding(undefined, at('shortcut/sub/film')),
      1,
      'folder-nested',
      /inside the mirror at/,
    );
    await expectRefusal(adding(undefined, other.folder), 1, 'folder-not-empty', /lifeboat open/);
    expect(fs.readdirSync(other.current)).toEqual([]);
  });

  test('wrong usage exits 2', async () => {
    const { at, adding, expectRefusal } = newcomer();
    await expectRefusal(adding('/srv/film'), 2, 'bad-source', /host:path/);
    await expectRefusal(['add', '../film', 'studio:x', at('m')], 2, 'bad-name', /cannot name a mirror/);
    await expectRefusal([...adding(), '--exclude', 'cache['], 2, 'usage', /never closed/);
    await expectRefusal(['add', 'film'], 2, 'usage', /missing required argument/);
    await expectRefusal(['synk'], 2, 'usage', /Did you mean sync/);
  });

  test('a name that is taken, or unknown', async () => {
    const { at, cli, adding, expectRefusal } = newcomer();
    await cli.must(...adding());
    await expectRefusal(adding(undefined, at('second')), 1, 'name-taken', /another name/);
    await expectRefusal(['sync', 'flim'], 1, 'unknown-mirror', /the mirrors here are film/);
  });

  test('an unknown host is accepted only with its fingerprint, and then remembered', async () => {
    const { cli, adding, configWith, expectRefusal } = newcomer();
    const args = adding(undefined, undefined, configWith('UserKnownHostsFile /dev/null'));
    await expectRefusal(args, 1, 'host-key-unknown', /--host-key SHA256:/);
    const { fingerprint } = (await cli.json(...args)).body.error.details;
    expect((await must('ssh-keygen', ['-lf', site().at('host_key.pub')])).stdout).toContain(fingerprint);
    await cli.must(...args, '--host-key', fingerprint);
    await cli.must('sync', 'film');
  });
});

describe('sources work as people type them', () => {
  async function expectMirrored(machine: ReturnType<typeof newcomer>, args: readonly string[], tree: string) {
    await machine.cli.must(...args);
    await machine.cli.must('sync');
    expect(await differences(tree, machine.at('copies/film/current'))).toEqual([]);
  }

  test('with spaces, quotes and a trailing slash', async () => {
    const machine = newcomer();
    const tree = machine.at(`my "film" $HOME's`);
    write(tree, 'b.txt', 'b');
    await expectMirrored(machine, machine.adding(`studio:${tree}/`), tree);
  });

  test('with ~', async () => {
    const machine = newcomer();
    const tree = site().at('server-home/my film');
    write(tree, 'c.txt', 'c');
    await expectMirrored(machine, machine.adding('studio:~/my film/'), tree);
  });

  test('with a bracketed IPv6 address', async () => {
    const machine = newcomer();
    const { port } = site();
    // The IPv6 spelling of 127.0.0.1, which needs no IPv6 route.
    const address = '::ffff:127.0.0.1';
    const hosts = write(
      machine.at(),
      'hosts',
      `[${address}]:${port} ${fs.readFileSync(site().at('host_key.pub'))}`,
    );
    const config = machine.configWith(`UserKnownHostsFile ${hosts}`);
    await expectMirrored(
      machine,
      machine.adding(`ssh://[${address}]:${port}${machine.at('tree')}`, undefined, config),
      machine.at('tree'),
    );
  });
});

test('add records a private mirror, and copies nothing', async () => {
  const { at, cli, adding } = newcomer();
  await cli.must(...adding());
  expect(fs.readdirSync(at('copies/film')).sort()).toEqual(['.lifeboat', 'README.txt', 'current']);
  expect(fs.readdirSync(at('copies/film/current'))).toEqual([]);
  expect(fs.statSync(at('copies/film')).mode & 0o777).toBe(0o700);
  expect(await cli.json('status')).toMatchObject({
    code: 4,
    body: { mirrors: [{ name: 'film', verdict: 'never-synced', ageSeconds: null, files: 0, bytes: 0 }] },
  });
});
