// To replay a failure, or to search further: LIFEBOAT_SEEDS=17 or LIFEBOAT_SEEDS=1-200.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { dice } from '../rig/trees.ts';
import { changeAtRandom, filesIn } from './mischief.ts';
import { watchingDisk } from '../rig/operations.ts';
import { expectSound, keepCopy, read, restoredDifferences, setAside } from '../rig/scene.ts';

const { addMirror } = useSite();

const [first, last = first] = (process.env.LIFEBOAT_SEEDS ?? '1-2').split('-').map(Number);
const SEEDS = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const DAYS = 6;

/** The disk takes `count` operations, and then fails them all. */
function failingAfter(count: number) {
  return () => {
    if (count-- <= 0) throw new Error('the disk stopped');
  };
}

describe.each(TRANSPORTS)('over %s', (transport) => {
  test.each(SEEDS)('a random history keeps every snapshot and every local edit (seed %i)', async (seed) => {
    const mirror = await addMirror({ transport });
    const { tree, current } = mirror;
    const roll = dice(`${transport} ${seed}`);
    const story: string[] = [];
    const trees = new Map<string, string>();
    const edits = new Set<string>();
    /** Content that meddling took out of `current/`: the only kind that history may lack. */
    const disturbed = new Set<string>();

    for (let day = 0; day < DAYS; day++) {
      for (let count = day === 0 ? 20 : 1 + roll.below(8); count > 0; count--)
        story.push(`server: ${changeAtRandom(tree, roll, 'server')}`);
      const before = day === 0 ? new Map() : filesIn(current);
      for (let count = day === 0 ? 0 : roll.below(4); count > 0; count--)
        story.push(`here: ${changeAtRandom(current, roll, 'local')}`);
      const after = day === 0 ? new Map() : filesIn(current);
      for (const [name, content] of before) if (after.get(name) !== content) disturbed.add(content);
      for (const [name, content] of after) if (before.get(name) !== content) edits.add(content);

      const sync = () => mirror.sync({ accept: true });
      if (roll.below(3) === 0) {
        const count = roll.below(120);
        story.push(`sync, stopped after ${count} operations`);
        await watchingDisk(failingAfter(count), sync).catch((error) =>
          expect(error.message).toMatch(/stopped/),
        );
      }
      story.push('sync');
      const told = story.join('\n');
      expect((await sync()).outcome, told).toBe('synced');
      expect(mirror.differences(), told).toEqual([]);
      const kept = setAside(mirror).map((line) => line.slice(line.indexOf(': ') + 2));
      expect(kept, told).toEqual(expect.arrayContaining([...edits]));
      const needless = kept.filter((text) => !text.startsWith('-> ') && !edits.has(text));
      expect(needless, told).toEqual([]);
      expect((await mirror.verify()).problems, told).toEqual([]);
      const [{ id }] = await mirror.snapshots();
      if (!trees.has(id)) trees.set(id, keepCopy(mirror));
    }

    await mirror.prune();
    await expectSound(mirror);
    for (const [id, then] of trees) {
      const isExcused = (line: string) => {
        const name = line.replace(/: missing$/, '');
        return fs.existsSync(path.join(then, name)) && disturbed.has(read(then, name));
      };
      const found = await restoredDifferences(mirror, id, then);
      expect(
        found.filter((line) => !isExcused(line)),
        `${id} after\n${story.join('\n')}`,
      ).toEqual([]);
    }
  });
});
