// Simulated: the engine takes its Windows branches on this system's disk, and is refused as Windows or macOS would.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { disk } from '../../electron/engine/disk/disk.ts';
import { diskPath } from '../../electron/engine/disk/files.ts';
import { installedProgram } from '../../electron/engine/disk/program.ts';
import { probeTraits } from '../../electron/engine/disk/traits.ts';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { placeOf } from '../../electron/engine/restore/destination.ts';
import { writeDocument } from '../../electron/engine/store/document.ts';
import { useSite } from '../rig/mirror.ts';
import { before, refusal, simulateWindows } from '../rig/simulated-windows.ts';
import { write } from '../rig/trees.ts';
import { change, expectSettled } from './exactly.ts';

const system = vi.hoisted(() => ({ ON_WINDOWS: true, ON_MACOS: false }));
vi.mock('../../electron/engine/disk/system.ts', () => system);

const { addMirror, site } = useSite();
const read = (file: string) => fs.readFileSync(file, 'utf8');

async function synced(script: string) {
  const mirror = await addMirror();
  await change(mirror, script);
  expect(await mirror.sync()).toMatchObject({ outcome: 'synced' });
  return mirror;
}

describe('on a simulated Windows', () => {
  test('long paths, links and a date that FAT refuses are all mirrored', async () => {
    simulateWindows();
    const deep = `${'d'.repeat(200)}/${'é'.repeat(60)}`;
    const mirror = await synced(
      `mkdir -p ${deep}; echo deep > ${deep}/file; ln -s a/b link; echo old > old; touch -d @0 old`,
    );
    expect(read(`${mirror.current}/${deep}/file`)).toBe('deep\n');
    expect(read(`${mirror.current}/link`)).toBe('a/b');
    expect(fs.statSync(`${mirror.current}/old`).mtime.getUTCFullYear()).toBe(1980);
    expect(await mirror.sync()).toMatchObject({ snapshot: null, changedBytes: 0, setAside: [] });
  });

  test('a sync waits for a scanner, and for a reader of its state', async () => {
    const { held } = simulateWindows();
    const mirror = await synced('echo one > notes');
    await change(mirror, 'echo two > notes; mkdir shots; echo new > shots/take');
    for (const file of ['current/notes', '.lifeboat/staging/new/shots/take', '.lifeboat/state.json'])
      held.set(`${mirror.folder}/${file}`, 3);
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced' });
    expect([...held.values()]).toEqual([0, 0, 0]);
    expect(mirror.differences({ modes: false })).toEqual([]);
  });

  test('a restore replaces a read-only file, and makes only links that keep their meaning', async () => {
    simulateWindows();
    const mirror = await synced('echo new > locked; ln -s ../a/b near; ln -s //host/share far');
    fs.chmodSync(write(mirror.at('target'), 'locked', 'older'), 0o444);
    const report = await mirror.restore(mirror.at('target'), { overwrite: true });
    expect(report.failed).toMatchObject([{ path: 'far', detail: expect.stringMatching(/something else/) }]);
    expect(report.differing).not.toContain('near');
    expect(read(mirror.at('target/locked'))).toBe('new\n');
    expect(disk.readlink(diskPath(mirror.at('target/near')))).toBe('../a/b');

    before('symlinkSync', () => {
      throw refusal('EPERM');
    });
    const { failed } = await mirror.restore(mirror.at('other'), { paths: ['near'] });
    expect(failed).toMatchObject([{ detail: expect.stringMatching(/Developer Mode/) }]);
  });

  test('restore refuses names that could leave the target', async () => {
    const mirror = await synced(String.raw`mkdir '.. '; touch '..\x' '.. /y' a:b nul.txt fine.txt`);
    const { failed } = await mirror.restore(mirror.at('out'));
    expect(fs.readdirSync(mirror.at('out'))).toEqual(['fine.txt']);
    expect(failed.map(({ path }) => path)).toEqual(['.. ', '.. /y', '..\\x', 'a:b', 'nul.txt']);
  });

  test('a program is looked for on the PATH, and never in the current folder', () => {
    const tools = site().at('tools');
    const installed = write(tools, 'ssh.exe', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv('PATH', `.:"${tools}"`);
    expect(installedProgram('ssh')).toBe(installed);
    vi.stubEnv('PATH', path.relative('.', tools));
    expect(installedProgram('ssh')).toMatch(/System32.ssh\.exe$/);
  });

  test('a folder replaces an empty one, and no other', () => {
    simulateWindows();
    const { at } = site();
    for (const folder of ['one', 'two']) write(at(folder), 'file', folder);
    fs.mkdirSync(at('empty'));
    disk.rename(diskPath(at('one')), diskPath(at('empty')));
    expect(() => disk.rename(diskPath(at('two')), diskPath(at('empty')))).toThrow(/ENOTEMPTY/);
    expect(read(at('empty/file'))).toBe('one');
  });

  test('a write-protected disk is verified, though Windows calls its folders writable', async () => {
    const mirror = await synced('echo one > notes');
    before('openSync', (file, flags) => {
      if (`${file}`.startsWith(mirror.folder) && flags & 3) throw refusal('EROFS');
    });
    expect((await mirror.verify()).problems).toEqual([]);
  });

  test("a mirror made for other systems' names is read, and never written", async () => {
    const mirror = await synced('echo one > notes');
    const { layout, identity } = loadMirror(mirror.home, mirror.name);
    const traits = { ...identity.traits, windowsNames: false, modes: true };
    writeDocument(layout.identity, { ...identity, traits });
    fs.chmodSync(`${mirror.current}/notes`, 0o666);
    await expect(mirror.sync()).rejects.toThrow(/names that Windows cannot hold.*--seed/);
    await expect(mirror.verify({ repair: true })).rejects.toThrow(/names that Windows cannot hold/);
    expect((await mirror.verify()).problems).toEqual([]);
    expect(await mirror.restore(mirror.at('target'))).toMatchObject({ failed: [] });
  });

  test('a drive is a folder, and never a server', async () => {
    const { home, name } = await addMirror();
    const isLocal = (target: string) => 'folder' in placeOf(loadMirror(home, name), home, { target });
    const targets = ['D:', 'D:\\film', '\\\\?\\D:\\film', 'studio:film', 'OFFICE\\ann@studio:film'];
    expect(targets.map(isLocal)).toEqual([true, true, true, false, false]);
  });

  // Last, since a wait in vain stops the waiting for a while.
  test('a file that stays open is named, is waited for once, and the commit ends when it is closed', async () => {
    const { held, waits } = simulateWindows();
    const mirror = await synced('echo one > film.mov');
    await change(mirror, 'echo two > film.mov');
    held.set(`${mirror.current}/film.mov`, Infinity);
    const named = /could not move .*current\/film\.mov to .*close whatever has it open/;
    await expect(mirror.sync()).rejects.toThrow(named);
    expect(waits).toHaveBeenCalled();
    waits.mockClear();
    await expect(mirror.sync()).rejects.toThrow(named);
    expect(waits).not.toHaveBeenCalled();
    expect(mirror.status().verdict).not.toBe('fresh');
    held.clear();
    await expectSettled(mirror);
    expect(read(`${mirror.current}/film.mov`)).toBe('two\n');
  });
});

describe('on a simulated macOS', () => {
  function simulateMacOs() {
    Object.assign(system, { ON_WINDOWS: false, ON_MACOS: true });
    onTestFinished(() => void Object.assign(system, { ON_WINDOWS: true, ON_MACOS: false }));
  }

  test('a ._ file that moves along with its own does not stop a commit', async () => {
    simulateMacOs();
    const mirror = await addMirror();
    const sidecar = (file) => path.join(path.dirname(`${file}`), `._${path.basename(`${file}`)}`);
    const { renameSync } = fs;
    before('lutimesSync', (file) => `${file}`.endsWith('#1') && fs.writeFileSync(sidecar(file), ''));
    before(
      'renameSync',
      (from, to) => fs.existsSync(sidecar(from)) && renameSync(sidecar(from), sidecar(to)),
    );
    await change(mirror, 'echo one > "#1"');
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', setAside: [] });
    expect(fs.readdirSync(mirror.current).sort()).toEqual(['#1', '._#1']);
  });

  test('a disk that has not been opened to Lifeboat is not taken for unplugged', async () => {
    simulateMacOs();
    const mirror = await addMirror();
    before('openSync', (file) => {
      if (`${file}`.startsWith(mirror.folder)) throw refusal('EPERM');
    });
    await expect(mirror.sync()).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/Privacy & Security/),
    });
  });

  test('a disk with no modes gets names that Windows can read', () => {
    simulateMacOs();
    const { at } = site();
    before('chmodSync', (file) => {
      if (`${file}`.endsWith('café')) throw refusal('ENOTSUP');
    });
    expect(probeTraits(diskPath(at('probe')))).toMatchObject({ modes: false, windowsNames: true });
  });
});
