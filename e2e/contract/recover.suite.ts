// docs/recover.py shares no code with Lifeboat, so it holds docs/format.md to what is really written.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { addMirrorOn } from '../rig/mirror.ts';
import { onceAt } from '../rig/operations.ts';
import { bash, run } from '../rig/process.ts';
import { keepCopy } from '../rig/scene.ts';
import type { Site } from '../rig/site.ts';
import { expectHeld, HELD, unpack } from './fixture.suite.ts';
import { listTree } from './listing.ts';
import { firstDay, LATER_DAYS, work } from './studio.ts';

const recover = (...words: string[]) =>
  run('python3', ['-IS', `${import.meta.dirname}/../../docs/recover.py`, ...words]);
const FINE = { code: 0, stderr: '' };

export function recoverSuite(site: () => Site) {
  test.each(['film', 'stick'])('it lists and extracts all that %s holds, with no catalog', async (mirror) => {
    const { at } = await unpack(site());
    fs.rmSync(at(`${mirror}/.lifeboat/catalog.db`));
    const before = listTree(at(mirror));
    const ids = (await recover(at(mirror))).stdout.match(/^\w+/gm);
    expect(ids.toSorted()).toEqual(Object.keys(HELD[mirror]).sort());
    for (const id of ids) {
      expect(await recover(at(mirror), id, at(id))).toMatchObject(FINE);
      expectHeld(mirror, id, at(id));
    }
    expect(listTree(at(mirror))).toEqual(before);
  });

  test('it extracts what this code writes, packed, and in the middle of a commit', async () => {
    const mirror = await addMirrorOn(site());
    const days = [];
    let interrupted: string;
    firstDay(mirror.tree);
    for (const day of [
      'chmod 555 odd',
      LATER_DAYS[0],
      LATER_DAYS[2].replace('rm draft;', 'mv shots moved;'),
    ]) {
      work(mirror.tree, day);
      days.push(listTree(mirror.tree));
      await onceAt(
        ({ name, path }) => name === 'rename' && path.endsWith('journal.cleared'),
        () => (interrupted = keepCopy(mirror, mirror.folder)),
        () => mirror.sync(),
      );
    }
    await mirror.prune();
    expect(Object.keys(listTree(mirror.folder)).filter((path) => path.endsWith('.packed'))).toHaveLength(2);
    for (const [index, folder] of [mirror.folder, interrupted, interrupted].entries()) {
      expect(await recover(folder, `s${index + 1}`, `${folder}-${index}`)).toMatchObject(FINE);
      expect(listTree(`${folder}-${index}`)).toEqual(days[index]);
    }
  });

  test('it names what is damaged, extracts the rest, and refuses what it should not do', async () => {
    const { at } = await unpack(site());
    await bash('for file in history/*/*.packed; do truncate -s -9 $file; done', at('film/.lifeboat'));
    const { code, stderr } = await recover(at('film'), 's2', at('out'));
    expect([code, stderr.match(/(?<=^')[^']+/gm)]).toEqual([1, ['render.log', 'shots/hero.scn']]);
    expect(listTree(at('out'))).toEqual({
      ...HELD.film.s2,
      'render.log': undefined,
      'shots/hero.scn': undefined,
    });

    fs.writeFileSync(at('stick/.lifeboat/mirror.json'), '{"format": 2}');
    for (const [cause, ...words] of [
      ['exists', at('film'), 's3', at('out')],
      ['has no s4', at('film'), 's4', at('new')],
      ['inside the mirror', at('film'), 's3', at('film/current/new')],
      ['newer format', at('stick')],
    ])
      expect(await recover(...words)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  });
}
