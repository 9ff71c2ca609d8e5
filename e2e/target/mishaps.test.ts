// What every `Target` does when the line, the disk or the person stops it.
import fs from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { draftOf } from '../../electron/engine/target/draft.ts';
import { plugExfat } from '../rig/exfat.ts';
import { useSite } from '../rig/mirror.ts';
import { must } from '../rig/process.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { dice } from '../rig/trees.ts';
import { apply, DONE, file, folder, hardLink, KINDS, link, reach, scan, staged } from './changes.ts';

const { site } = useSite();
const DATA = dice('mishaps').bytes(6 << 20);

let stick;
beforeAll(async () => void (stick = await plugExfat(site().at(), '16M')));
afterAll(() => stick?.unplug());

describe.each(KINDS)('a %s target', (kind) => {
  test('stops at a full disk, with the old file whole, and finishes once there is room', async () => {
    const disk = smallDisk(site(), 8);
    const { apply: first, found, read, root, list } = await staged(site(), kind, 'echo old > a', disk.root);
    disk.leaveFree(2 << 20);
    await expect(first(file('a', DATA, { replaces: found.a }))).rejects.toMatchObject({ code: 'disk-full' });
    expect(read('a')).toBe('old\n');

    disk.makeRoom();
    const target = await reach(site(), kind, root);
    const replaces = (await scan(target.remote)).found.a;
    expect(await apply(target, [file('a', DATA, { replaces })])).toEqual([DONE]);
    expect(list()).toEqual(['a']);
  });

  test('says once that the disk is read-only', async () => {
    const disk = smallDisk(site(), 1);
    const { apply } = await staged(site(), kind, ':', disk.root);
    await must('mount', ['-o', 'remount,bind,ro', disk.root]);
    await expect(apply(file('a', 'a'), folder('b'))).rejects.toThrow(/read-only/i);
  });

  test('stops at a cancel, with nothing half written under a true name', async () => {
    const { root, list } = await staged(site(), kind);
    const cancel = new AbortController();
    const target = await reach(site(), kind, root, cancel.signal);
    await scan(target.remote);
    const cancelling = async (offset, length) => (cancel.abort(), DATA.subarray(offset, offset + length));
    await expect(apply(target, [file('a', DATA, { copies: [cancelling] })])).rejects.toMatchObject({
      code: 'cancelled',
    });
    expect(list()).not.toContain('a');
  });

  test('never lands a leftover draft that is wrong', async () => {
    const { apply, at, list } = await staged(site(), kind);
    const data = DATA.subarray(0, 1 << 20);
    const holed = Buffer.from(data).fill(0, 300_000, 600_000);
    const leftovers = {
      holed: [data, holed.subarray(0, 900_000)],
      filled: [holed, data],
      long: [data, DATA.subarray(0, 2 << 20)],
    };
    for (const [name, [, left]] of Object.entries(leftovers))
      fs.writeFileSync(at(draftOf(name)), left, { mode: 0o600 });
    expect(await apply(...Object.entries(leftovers).map(([name, [wanted]]) => file(name, wanted)))).toEqual([
      DONE,
      DONE,
      DONE,
    ]);
    expect(list()).toEqual(['filled', 'holed', 'long']);
    for (const [name, [wanted]] of Object.entries(leftovers))
      expect(fs.readFileSync(at(name)).equals(wanted), name).toBe(true);
  });

  test('on exFAT, lets no name overwrite one that the disk confuses with it', async () => {
    const { apply, list, read } = await staged(site(), kind, 'echo theirs > Old', stick.root);
    const changes = [
      file('README', 'upper'),
      file('readme', 'lower'),
      file('old', 'ours'),
      folder('Shot'),
      file('Shot/a', 'upper'),
      folder('shot'),
      file('shot/a', 'lower'),
      link('link', 'README'),
      hardLink('twin', 'README', 'upper'),
    ];
    const outcomes = await apply(...changes);
    expect(changes.filter((_, index) => outcomes[index].done).map(({ path }) => path)).toEqual(
      expect.arrayContaining(['README', 'Shot', 'Shot/a', 'twin']),
    );
    expect([1, 2, 6, 7].map((index) => outcomes[index].done)).toEqual([false, false, false, false]);
    expect(outcomes[8].shortfalls).toEqual(expect.arrayContaining(['hard-link', 'mode']));
    expect([list(), list('Shot')]).toEqual([['Old', 'README', 'Shot', 'twin'], ['a']]);
    expect(['Old', 'README', 'Shot/a', 'twin'].map(read)).toEqual(['theirs\n', 'upper', 'upper', 'upper']);
  });
});

test.each(['helper', 'sftp'])('a %s target resumes a file in the middle after a cut', async (kind) => {
  const { link } = site();
  const { apply: first, root, list, at } = await staged(site(), kind);
  link.after(5 << 20, link.cut);
  await expect(first(file('a', DATA))).rejects.toMatchObject({ code: 'connection-lost' });
  expect(list()).toEqual([draftOf('a')]);

  const target = await reach(site(), kind, root);
  await scan(target.remote);
  const held = fs.statSync(at(draftOf('a'))).size;
  link.reset();
  expect(await apply(target, [file('a', DATA)])).toEqual([DONE]);
  expect([list(), fs.readFileSync(at('a')).equals(DATA)]).toEqual([['a'], true]);
  expect(held).toBeGreaterThan(2 << 20);
  expect(link.bytes.up).toBeLessThan(DATA.length - held + (1 << 20));
});
