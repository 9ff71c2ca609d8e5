// The helper on the accounts that real servers have.
import fs from 'node:fs';
import os from 'node:os';
import { beforeEach, expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { onPhase } from '../rig/operations.ts';
import { bash } from '../rig/process.ts';
import { differences, remove, write } from '../rig/trees.ts';
import { change, listing } from '../trees/exactly.ts';

// Every command passes through a script that stands for the account's login shell.
const { addMirror, site } = useSite({ sshd: ['ForceCommand . "$HOME/../login"'] });
const home = (...parts: string[]) => site().at('server-home', ...parts);
const cached = () => fs.readdirSync(home('.cache/lifeboat'));

function logIn({ shell = 'sh', first = '' } = {}) {
  const sftp = 'ls /usr/lib/openssh/sftp-server /usr/libexec/{,openssh/}sftp-server 2>/dev/null | head -n 1';
  const lines = [`[ "$SSH_ORIGINAL_COMMAND" = internal-sftp ] && exec $(bash -c '${sftp}')`, first];
  write(site().at(), 'login', [...lines, `exec ${shell} -c "$SSH_ORIGINAL_COMMAND"\n`].join('\n'));
}

function installPython(script: string) {
  fs.chmodSync(write(home(), 'bin/python3', `#!/bin/sh\n${script}\n`), 0o755);
  logIn({ first: 'PATH=$HOME/bin:$PATH' });
}

beforeEach(async () => {
  await remove(home());
  fs.mkdirSync(home());
  logIn();
});

async function expectSyncOver(transport: string) {
  const mirror = await addMirror();
  await change(mirror, String.raw`echo data > $'caf\xc3\xa9'; echo odd > $'odd\xe9'`);
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced', transport });
  expect(mirror.differences()).toEqual([]);
  return mirror;
}

test.each(['tcsh', 'fish', 'dash'])(
  'the helper starts under %s, both when sent and when cached',
  async (shell) => {
    logIn({ shell });
    await expectSyncOver('helper');
    expect(cached()).toHaveLength(1);
  },
);

test('the helper starts behind a greeting, in any locale', async () => {
  logIn({
    first: String.raw`printf 'Welcome to LIFEBOAT\n\0\377 no line end'; echo warning >&2; export LC_ALL=C`,
  });
  await expectSyncOver('helper');
});

test('the helper runs with a read-only home', async () => {
  fs.chmodSync(home(), 0o555);
  await expectSyncOver('helper');
  expect(fs.readdirSync(home())).toEqual([]);
});

test('the helper imports nothing from the account, and replaces a cached copy that was altered', async () => {
  const trap = `open(${JSON.stringify(home('ran'))}, 'w')`;
  write(home(), 'hashlib.py', trap);
  logIn({ first: 'cd; export PYTHONPATH=$HOME' });
  const mirror = await expectSyncOver('helper');
  const file = write(home('.cache/lifeboat'), cached()[0], trap);
  expect((await mirror.sync()).transport).toBe('helper');
  expect(fs.existsSync(home('ran'))).toBe(false);
  expect(fs.readFileSync(file, 'utf8')).toContain("Lifeboat's server side");
});

test.each([
  ['the home folder itself', 'true', ''],
  ['where a linked cache folder leads', 'mkdir -p project/cache; ln -s project/cache .cache', 'project'],
])('the helper never caches itself inside the source, when that is %s', async (_, script, folder) => {
  await bash(script, home());
  const before = await listing(home(), '%C@');
  const mirror = await addMirror({ source: `studio:${home(folder)}` });
  expect((await mirror.sync()).transport).toBe('helper');
  expect(await listing(home(), '%C@')).toEqual(before);
  expect(differences(home(folder), mirror.current)).toEqual([]);
});

test('with no python3, SFTP does the job', async () => {
  logIn({ shell: '/bin/sh', first: 'PATH=/nowhere' });
  await expectSyncOver('sftp');
});

test('with a broken python3, SFTP does the job, and insisting on the helper says what is wrong', async () => {
  installPython(String.raw`echo chatter; printf '\033[2Jno module named encodings\n' >&2; exit 1`);
  await expectSyncOver('sftp');
  await expect(addMirror({ transport: 'helper' })).rejects.toMatchObject({
    code: 'helper-unavailable',
    message: expect.stringContaining(String.raw`(\x1b[2Jno module named encodings); install Python 3.6`),
  });
});

test('the helper reads at low priority', async () => {
  const python = (await bash('command -v python3')).stdout.trim();
  installPython(`echo $$ > "$HOME/pid"; exec ${python} "$@"`);
  const mirror = await addMirror();
  write(mirror.tree, 'scene', 'keys');
  let niceness;
  await mirror.sync(
    {},
    onPhase('copying', () => (niceness = os.getPriority(Number(fs.readFileSync(home('pid')))))),
  );
  expect(niceness).toBe(Math.max(10, os.getPriority()));
});
