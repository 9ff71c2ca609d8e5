import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { TRANSPORTS, useSite } from './rig/mirror.ts';
import { must } from './rig/process.ts';
import { curves, dice, film, write } from './rig/trees.ts';

const { addMirror } = useSite();

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('files, empty folders, links, modes and times arrive, and changes follow', async () => {
    const mirror = await addMirror({ transport });
    const { tree } = mirror;
    const roll = dice(1);
    const [edited, removed, remoded, moved] = film(tree, roll, 120).map((name) => path.join(tree, name));
    fs.mkdirSync(path.join(tree, 'empty/inner'), { recursive: true });
    fs.symlinkSync('seq0', path.join(tree, 'latest'));
    fs.symlinkSync('/etc', path.join(tree, 'outside'));
    const first = await mirror.sync();
    expect(first).toMatchObject({ outcome: 'synced', transport, snapshot: 's1', files: 120 });
    expect(first.notes).toEqual([{ path: 'outside', kind: 'outward-link' }]);
    expect(await mirror.differences()).toEqual([]);

    fs.appendFileSync(edited, curves(roll, 2));
    fs.rmSync(removed);
    fs.chmodSync(remoded, 0o751);
    fs.renameSync(moved, path.join(tree, 'empty', path.basename(moved)));
    write(tree, 'new/deep/file.txt', 'hello');
    const second = await mirror.sync();
    expect(second.changes).toEqual({ added: 1, changed: 2, removed: 1, moved: 1 });
    expect(await mirror.differences()).toEqual([]);
    expect((await mirror.verify()).problems).toEqual([]);
    expect(mirror.status()).toMatchObject({ verdict: 'fresh', files: 120 });
  });

  test('a sync that changes nothing adds no snapshot, and makes the mirror younger', async () => {
    const mirror = await addMirror({ transport });
    film(mirror.tree, dice(2), 30);
    await mirror.sync();
    const before = mirror.status().mirroredAt;
    expect(await mirror.sync()).toMatchObject({ outcome: 'synced', snapshot: null });
    expect(await mirror.snapshots()).toHaveLength(1);
    expect(Date.parse(mirror.status().mirroredAt)).toBeGreaterThan(Date.parse(before));
  });

  test('syncing and verifying write nothing inside the source', async () => {
    const mirror = await addMirror({ transport });
    film(mirror.tree, dice(3), 30);
    const listing = async () => (await must('find', [mirror.tree, '-printf', '%p %i %C@\n'])).stdout;
    const before = await listing();
    await mirror.sync();
    await mirror.verify({ source: true });
    expect(await listing()).toBe(before);
  });
});
