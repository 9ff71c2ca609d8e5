import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { LINKS } from '../rig/link.ts';
import { TRANSPORTS, useSite } from '../rig/mirror.ts';
import { keepCopy, put, shell } from '../rig/scene.ts';
import { dice, differences } from '../rig/trees.ts';
import { afterBytes, drafts, folderFacts, reach, studio, wipe } from './scene.ts';

const { site, addMirror } = useSite();
const PLATE = 4 << 20;

afterEach(() => void (site().link.shape = LINKS.open));

async function withPlate() {
  const mirror = await addMirror();
  put(mirror.tree, 'shots/plate.exr', dice('plate').bytes(PLATE));
  const good = await studio(mirror);
  // Slow enough that a cut loses little that was in flight.
  site().link.shape = { down: 80e6, up: 80e6, rtt: 0 };
  return { mirror, good };
}

describe.each(TRANSPORTS)('by %s', (way) => {
  test('a dropped link is reconnected, and a file carries on from where it was cut', async () => {
    const { mirror, good } = await withPlate();
    wipe(mirror.tree);
    site().link.reset();
    afterBytes(mirror, 0.75 * PLATE, site().link.cut);
    let plans = 0;
    const report = await reach(mirror, way).restore({ approve: () => ++plans > 0 });
    expect({ plans, ...report }).toMatchObject({ plans: 1, restored: 10, present: 0, proof: { files: 9 } });
    expect(site().link.bytes.up).toBeLessThan(1.5 * PLATE);
    expect(differences(good, mirror.tree)).toEqual([]);
    expect(folderFacts(mirror.tree)).toBe(folderFacts(good));
  });

  test('a rerun after a kill finishes the job, with folder modes, dates and hard links', async () => {
    const { mirror, good } = await withPlate();
    wipe(mirror.tree);
    const { args } = reach(mirror, way);
    const first = mirror.cli.start(...args);
    afterBytes(mirror, 0.75 * PLATE, () => first.child.kill('SIGKILL'));
    await first.done;
    expect(drafts(mirror.tree)).not.toBe('');
    expect(await mirror.cli.json(...args)).toMatchObject({ code: 0, body: { differing: [], failed: [] } });
    expect(differences(good, mirror.tree)).toEqual([]);
    expect(folderFacts(mirror.tree)).toBe(folderFacts(good));
    expect(fs.statSync(path.join(mirror.tree, 'plan.txt')).nlink).toBe(2);
    expect(fs.readdirSync(path.join(mirror.home, 'restores'))).toEqual([]);
  });

  test('an overwrite that is killed and run again is undone as one', async () => {
    const { mirror, good } = await withPlate();
    shell(
      mirror.tree,
      'for name in empty shots/a.scn shots/plate.exr tools/run.sh; do echo $name > $name; done',
    );
    const worked = keepCopy(mirror);
    const args = [...reach(mirror, way).args, '--overwrite', '--yes'];
    const first = mirror.cli.start(...args);
    afterBytes(mirror, 0.75 * PLATE, () => first.child.kill('SIGKILL'));
    await first.done;
    expect(await mirror.cli.json(...args)).toMatchObject({
      code: 0,
      body: { replaced: { id: 'r1', files: 4 } },
    });
    expect(differences(good, mirror.tree)).toEqual([]);
    await mirror.cli.must(...args, '--at', 'r1');
    expect(differences(worked, mirror.tree)).toEqual([]);
  });
});
