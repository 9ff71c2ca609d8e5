// What only the helper's target does. contract.test.ts holds what it shares with the others.
import fs from 'node:fs';
import os from 'node:os';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { sha256 } from '../../electron/engine/hash.ts';
import { Session } from '../../electron/engine/remote/helper/session.ts';
import { draftOf } from '../../electron/engine/target/draft.ts';
import { useSite } from '../rig/mirror.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { curves, dice, scatterEdits, write } from '../rig/trees.ts';
import { applyOn, copyOf, supplyOf, treeOn, writing } from './helper-rig.ts';

const { site } = useSite();
const roll = dice('helper target');
const MiB = 1 << 20;
const LARGE = roll.bytes(4 * MiB);
const DONE = { done: true };

const apply = (tree, plan, options?) => applyOn(site(), tree, plan, options);
const expectHeld = (tree, name, data) =>
  expect(sha256(fs.readFileSync(`${tree}/${name}`))).toBe(sha256(data));
const damaged = (data: Buffer, at: number) => Buffer.from(data).fill('rot', at, at + 9);

/** Its supply runs `meddle` when half of it has been read. */
function meddledWith(path: string, meddle: () => unknown, more = {}) {
  let meddled;
  const read = async (at, length) => {
    if (at > LARGE.length / 2) await (meddled ??= Promise.resolve(meddle()));
    return LARGE.subarray(at, at + length);
  };
  return writing(path, LARGE, { supply: supplyOf({ ...copyOf(LARGE), read }), ...more });
}
const drafted = (tree, path) => vi.waitFor(() => fs.statSync(`${tree}/${draftOf(path)}`), 20_000);

describe('sends only what the server lacks', () => {
  test('of an edited file', async () => {
    const tree = treeOn(site(), { cache: scatterEdits(LARGE, roll, 6) });
    const { outcomes, bytes } = await apply(tree, ({ cache }) => [
      writing('cache', LARGE, { replaces: cache }),
    ]);
    expect(outcomes).toEqual({ cache: DONE });
    expectHeld(tree, 'cache', LARGE);
    expect(bytes).toBeLessThan(30_000);
  });

  test('of a file whose content stands elsewhere, with no local copy', async () => {
    const tree = treeOn(site(), { 'a/old': LARGE });
    const { bytes } = await apply(tree, ({ 'a/old': old }) => {
      const basis = { ...old, entry: { ...old.entry, hash: sha256(LARGE) } };
      return [writing('new', LARGE, { basis, supply: supplyOf() })];
    });
    expectHeld(tree, 'new', LARGE);
    expect(bytes).toBeLessThan(1000);
  });

  test('of many edited files, in as many requests as for a few', async () => {
    const texts = Array.from({ length: 150 }, () => curves(roll, 100));
    const tree = treeOn(site(), Object.fromEntries(texts.map((text, name) => [name, `edit\n${text}`])));
    const requests = vi.spyOn(Session.prototype, 'stream');
    onTestFinished(() => requests.mockRestore());
    const { bytes } = await apply(tree, (found) =>
      texts.map((text, name) => writing(`${name}`, text, { replaces: found[name] })),
    );
    texts.forEach((text, name) => expectHeld(tree, name, text));
    expect(bytes).toBeLessThan(texts.join('').length / 10);
    expect(requests.mock.calls.filter(([operation]) => operation === 'hashBlocks')).toHaveLength(1);
  });

  test('of a sparse file, which stays sparse', async () => {
    const tree = treeOn(site());
    const data = Buffer.alloc(16 * MiB).fill('island', 5 * MiB + 1, 5 * MiB + 99);
    const { bytes } = await apply(tree, () => [writing('disk', data)]);
    expectHeld(tree, 'disk', data);
    expect(fs.statSync(`${tree}/disk`).blocks * 512).toBeLessThan(65_536);
    expect(bytes).toBeLessThan(2000);
  });

  test('after a cut in mid-file', async () => {
    const tree = treeOn(site());
    const cut = apply(
      tree,
      () => {
        site().link.after(3 * MiB, site().link.cut);
        return [writing('cache', LARGE)];
      },
      { limit: 4e6 },
    );
    await expect(cut).rejects.toMatchObject({ code: 'connection-lost' });
    expect(fs.readdirSync(tree)).toEqual([draftOf('cache')]);
    const kept = fs.statSync(`${tree}/${draftOf('cache')}`).size;
    expect(kept).toBeGreaterThan(MiB);

    const { bytes } = await apply(tree, () => [writing('cache', LARGE)]);
    expect(fs.readdirSync(tree)).toEqual(['cache']);
    expectHeld(tree, 'cache', LARGE);
    expect(bytes).toBeLessThan(1.02 * (LARGE.length - kept));
  });
});

test('on a limited line, text is compressed and the limit holds upward', async () => {
  const [tree, text, limit] = [treeOn(site()), curves(roll, 20_000), 200_000];
  let began;
  const { bytes } = await apply(tree, () => ((began = performance.now()), [writing('scene', text)]), {
    limit,
  });
  // A busy machine only makes it slower. The pacer may have saved up a fraction of a second.
  expect(bytes).toBeLessThan(limit * ((performance.now() - began) / 1000 + 0.5));
  expect(bytes).toBeLessThan(text.length / 2.5);
  expectHeld(tree, 'scene', text);
});

describe('never lands the wrong content', () => {
  test('from a draft of something else', async () => {
    const tree = treeOn(site(), { [draftOf('cache')]: damaged(LARGE, 99).subarray(0, MiB) });
    await apply(tree, () => [writing('cache', LARGE)]);
    expectHeld(tree, 'cache', LARGE);
  });

  test.each(['linkSync', 'symlinkSync'])(
    "or writes into a draft that is somebody's file (%s)",
    async (link) => {
      const [tree, outside] = [treeOn(site()), treeOn(site(), { theirs: LARGE.subarray(0, MiB) })];
      fs[link](`${outside}/theirs`, `${tree}/${draftOf('cache')}`);
      await apply(tree, () => [writing('cache', LARGE)]);
      expectHeld(tree, 'cache', LARGE);
      expectHeld(outside, 'theirs', LARGE.subarray(0, MiB));
    },
  );

  test('from a basis that has changed since the scan', async () => {
    const tree = treeOn(site(), { old: LARGE });
    await apply(tree, ({ old }) => {
      write(tree, 'old', damaged(LARGE, MiB));
      return [writing('new', LARGE, { basis: { ...old, entry: { ...old.entry, hash: sha256(LARGE) } } })];
    });
    expectHeld(tree, 'new', LARGE);
  });

  test('from a damaged large copy, and its other name waits for the sound one', async () => {
    const [tree, bad] = [treeOn(site()), copyOf(damaged(LARGE, MiB))];
    const { outcomes } = await apply(tree, () => [
      writing('lost', LARGE, { supply: supplyOf(bad) }),
      writing('saved', LARGE, { supply: supplyOf(bad, copyOf(LARGE)) }),
      writing('twin', LARGE, { action: 'hard-link', to: 'saved' }),
    ]);
    expect(outcomes).toMatchObject({ lost: { cause: 'no-copy' }, saved: DONE, twin: DONE });
    expect(fs.readdirSync(tree)).toEqual(['saved', 'twin']);
    expect(fs.statSync(`${tree}/twin`).nlink).toBe(2);
    expectHeld(tree, 'twin', LARGE);
  });
});

describe('in the middle of a file', () => {
  test('a folder that is swapped for a link leads no write elsewhere', async () => {
    const [tree, outside] = [treeOn(site(), { 'shot/kept': '' }), treeOn(site())];
    const swap = async () => {
      await drafted(tree, 'shot/cache');
      fs.renameSync(`${tree}/shot`, `${tree}/moved`);
      fs.symlinkSync(outside, `${tree}/shot`);
    };
    const { outcomes } = await apply(tree, () => [
      meddledWith('shot/cache', swap),
      writing('shot/next', 'next'),
    ]);
    expect(outcomes).toMatchObject({ 'shot/cache': { cause: 'changed' }, 'shot/next': { cause: 'changed' } });
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test.each([{}, { cache: 'old' }])("a person's save is not overwritten (over %o)", async (files) => {
    const tree = treeOn(site(), files);
    const save = () => drafted(tree, 'cache').then(() => write(tree, 'cache', 'new'));
    const { outcomes } = await apply(tree, ({ cache }) => [meddledWith('cache', save, { replaces: cache })]);
    expect(outcomes).toMatchObject({ cache: { cause: 'changed' } });
    expect(fs.readdirSync(tree)).toEqual(['cache']);
    expectHeld(tree, 'cache', 'new');
  });

  test('a full disk stops the run, keeps the old file, and shuts its folder again', async () => {
    const { root } = smallDisk(site(), 2);
    write(root, 'locked/cache', 'old');
    fs.chmodSync(`${root}/locked`, 0o555);
    const run = apply(root, (found) => [writing('locked/cache', LARGE, { replaces: found['locked/cache'] })]);
    await expect(run).rejects.toMatchObject({ code: 'disk-full', message: expect.stringContaining(root) });
    expect(fs.readdirSync(`${root}/locked`)).toEqual(['cache']);
    expect(fs.statSync(`${root}/locked`).mode & 0o777).toBe(0o555);
    expectHeld(root, 'locked/cache', 'old');
  });
});

test('accounts are looked up by name and by number', async () => {
  const { uid, username } = os.userInfo();
  const answers = [];
  await apply(treeOn(site()), async (_, target) => {
    for (const users of [{ 4_000_001: username }, { [uid]: 'no such\0name' }])
      answers.push((await target.accounts({ users, groups: {} })).users);
    return [];
  });
  expect(answers).toEqual([{ [uid]: username }, { [uid]: username }]);
});
