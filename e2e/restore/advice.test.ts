import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { openMirror } from '../../electron/engine/index.ts';
import { RECOVER_TASKS } from '../../electron/service/jobs/tasks/recover.ts';
import { useSite } from '../rig/mirror.ts';
import { run } from '../rig/process.ts';
import { put, read, shell } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { reach, studio, WAYS } from './scene.ts';

const { site, addMirror } = useSite();

/** Presses Ctrl-C at the question, once the progress line has had time to draw over it. */
const INTERRUPTING = `
import os, pty, sys, time
pid, terminal = pty.fork()
if not pid: os.execv(sys.argv[1], sys.argv[1:])
try:
    while data := os.read(terminal, 4096):
        os.write(1, data)
        if b'[y/N]' in data:
            time.sleep(0.6)
            os.write(terminal, b'\\x03')
except OSError: pass`;

test('the plan of an overwrite tells of folder modes, and its question has a line to itself', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  put(mirror.tree, 'shots/a.scn', 'mine');
  shell(mirror.tree, 'chmod 777 shots bare');
  const { entry, options } = mirror.cli;
  const args = [process.execPath, entry, ...reach(mirror, 'helper').args, '--overwrite'];
  const { stdout } = await run('python3', ['-c', INTERRUPTING, ...args], options);
  expect(stdout).toMatch(/reset +the mode of 2 folders/);
  expect(stdout).toMatch(/\[y\/N\] \S*\r\nNothing was changed/);
  expect(read(mirror.tree, 'shots/a.scn')).toBe('mine');
  expect(await reach(mirror, 'local').restore()).toMatchObject({ otherFolderModes: 2 });
});

test('the commands that it suggests reach the same target in the same way', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  put(mirror.at('other'), 'plan.txt', 'mine');
  const [target, config] = [`studio-lan:${mirror.at('other')}`, `--ssh-config ${site().sshConfig}`];
  const args = ['restore', 'film', target, ...config.split(' '), '--at', 's1'];
  expect((await mirror.cli.run(...args)).stdout).toContain(
    `lifeboat reconcile film --server ${target} ${config} --at s1 --plan`,
  );
  expect((await mirror.cli.must(...args, '--overwrite', '--yes')).stdout).toContain(
    `lifeboat restore film ${target} ${config} --at r1 --overwrite`,
  );
});

test('a server named without a folder is not taken for a folder here, and a new folder is pointed out', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  for (const target of ['studio', 'root@new.example'])
    await expect(mirror.restore(target, { dryRun: true })).rejects.toThrow(`write ${target}:PATH`);
  const isNew: boolean[] = [];
  for (const target of [mirror.tree, mirror.at('flim')])
    await mirror.restore(target, { dryRun: true, approve: (plan) => isNew.push(plan.isNewFolder) > 0 });
  expect(isNew).toEqual([false, true]);
});

test('a one-letter alias is a server, not a drive', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  const sshConfig = mirror.at('short_config');
  fs.writeFileSync(
    sshConfig,
    fs.readFileSync(mirror.site.sshConfig, 'utf8').replace('Host studio-lan', 'Host s'),
  );
  const report = await mirror.restore(`s:${mirror.tree}`, { sshConfig, dryRun: true });
  expect(report).toMatchObject({ target: `s:${mirror.tree}`, transport: 'helper', restored: 0 });
  await expect(mirror.restore('D:\\film', { dryRun: true })).rejects.toMatchObject({ code: 'bad-source' });
});

test('a dry run says when the mirror could not save what would be replaced', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  put(mirror.tree, 'shots/a.scn', 'mine');
  fs.chmodSync(path.join(mirror.folder, '.lifeboat'), 0o500);
  const { code, stdout } = await mirror.cli.run(...reach(mirror, 'local').args, '--overwrite', '--dry-run');
  expect([code, stdout]).toEqual([4, expect.stringMatching(/would be refused.*read-only/)]);
});

test.each(WAYS)('by %s, a pipe in the way is named as the cause', async (way) => {
  const mirror = await addMirror();
  await studio(mirror);
  shell(mirror.tree, 'rm -r bare empty; mkfifo bare empty');
  const detail = expect.stringContaining('pipe');
  expect((await reach(mirror, way).restore()).failed).toEqual([
    { path: 'bare', detail },
    { path: 'empty', detail },
  ]);
});

test('a target that is too small is refused before anything is written, and only what is new to it counts', async () => {
  const mirror = await addMirror();
  shell(
    mirror.tree,
    'yes | head -c 1500000 > plate; ln plate twin; yes n | head -c 1500000 > take; echo small > note',
  );
  await mirror.sync();
  const { root } = smallDisk(site(), 2);
  const folder = path.join(root, 'not/yet');
  for (const way of WAYS) {
    const { restore } = reach(mirror, way, folder);
    const lackingBytes = 3_000_006 - (2 << 20);
    expect(await restore({ dryRun: true })).toMatchObject({
      lackingBytes,
      isNewFolder: true,
      refusal: expect.stringContaining('lacks 903 kB'),
    });
    await expect(restore()).rejects.toMatchObject({
      code: 'disk-full',
      message: expect.stringContaining('--ignore-space'),
    });
    expect(fs.readdirSync(root)).toEqual([]);
  }
  const { restore } = reach(mirror, 'helper', folder);
  await expect(restore({ ignoreSpace: true })).rejects.toThrow('is full');
  // The window has no way to insist on an overwrite or an undo, so there it goes ahead.
  const replacing = { name: 'film', target: folder, overwrite: true };
  await expect(RECOVER_TASKS.restore(replacing, { home: mirror.home })).rejects.toThrow('is full');
  shell(root, 'rm -r not');
  shell(mirror.tree, 'rm take');
  await mirror.sync();
  await restore();
  shell(folder, 'rm twin; echo other >> note');
  expect(await restore({ overwrite: true })).toMatchObject({ restored: 2, lackingBytes: 0 });
});

test('the holes of a sparse file need no room', async () => {
  const mirror = await addMirror();
  shell(mirror.tree, 'echo boot > image; truncate -s 8M image');
  await mirror.sync();
  const { root } = smallDisk(site(), 1);
  for (const way of WAYS) {
    const { restore } = reach(mirror, way, path.join(root, way));
    expect(await restore()).toMatchObject({ restored: 1, failed: [], lackingBytes: 0 });
  }
});

test('opening the folder above a mirror, or one inside it, names the right one', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  for (const folder of [mirror.at(), path.join(mirror.current, 'shots')])
    await expect(openMirror({ folder }, { home: mirror.at('rescue') })).rejects.toThrow(
      `such as ${mirror.folder}.`,
    );
});
