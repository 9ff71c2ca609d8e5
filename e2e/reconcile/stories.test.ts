import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { examine } from '../../electron/engine/reconcile/plan/examine.ts';
import { type TestMirror, TRANSPORTS, useSite } from '../rig/mirror.ts';
import { keepCopy } from '../rig/scene.ts';
import { differences, write } from '../rig/trees.ts';
import { type BaseKind, EDITS, excuseToAsk, namesIn, rightChoice, STORIES, type Story } from './stories.ts';

const { site, addMirror } = useSite();
const now = Math.floor(Date.now() / 1000);

function stage(tree: string, act: 'first' | 'mirror' | 'base' | 'server', before?: typeof act) {
  for (const story of STORIES) {
    const [was, is] = [before ? story[before] : {}, story[act]];
    for (const name of Object.keys(was)) if (!is[name]) fs.rmSync(path.join(tree, story.title, name));
    for (const [name, { text, day }] of Object.entries(is)) {
      if (was[name] === is[name]) continue;
      const when = now + day * 86_400 + 0.25;
      fs.utimesSync(write(tree, `${story.title}/${name}`, text), when, when);
    }
  }
}

/** What is wrong with a verdict, if anything. */
function faultIn(story: Story, name: string, kind: BaseKind, verdict = 'agree') {
  const right = rightChoice(story, name);
  if ((right === 'either') !== (verdict === 'agree')) return 'is wrong about agreeing';
  if (verdict === 'review') return excuseToAsk(story, name, kind) ? undefined : 'asks for no reason';
  if (verdict === 'restore' && right !== 'mirror') {
    // With no base a deletion cannot be told from a loss, and filling the gap overwrites nothing.
    const fillsGap = kind === 'none' && !story.server[name] && !['rotten', 'blanked'].includes(story.history);
    return fillsGap ? undefined : 'loses work';
  }
  if (verdict === 'keep' && right !== 'server') {
    // A file from before the mirror began cannot be told from a new one, and keeping it overwrites nothing.
    return story.mirror[name] || story.first[name] ? "loses the mirror's" : undefined;
  }
  return undefined;
}

describe.each(TRANSPORTS)(`${STORIES.length} stories, over %s`, (transport) => {
  let mirror: TestMirror;
  let folder: string;

  beforeAll(async () => {
    mirror = await addMirror({ transport });
    stage(mirror.tree, 'first');
    await mirror.sync();
    stage(mirror.tree, 'mirror', 'first');
    await mirror.sync({ accept: true });
    stage(mirror.tree, 'base', 'mirror');
    await mirror.sync();
    expect(mirror.status().verdict).toBe('held');
    folder = keepCopy(mirror);
    stage(mirror.tree, 'server', 'base');
    for (const { title } of STORIES.filter(({ history }) => history === 'rotten'))
      fs.writeFileSync(path.join(mirror.current, title, 'scene.txt'), '?', { flag: 'r+' });
  });

  test.each(['no base', 'a folder', 'a recorded listing'])(
    'with %s no story loses work, no automatic verdict is wrong, and nothing is asked without cause',
    async (choice) => {
      const base = { 'a folder': folder, 'a recorded listing': 'b1' }[choice];
      const kind = !base ? 'none' : base === 'b1' && transport === 'sftp' ? 'unhashed' : 'hashed';
      const { items, merges, summary } = await examine('film', { base }, mirror);
      const found = new Map(items.map((item) => [item.row.path, item]));
      const faults = [];
      const counts = { agree: 0, restore: 0, keep: 0, review: 0 };
      for (const story of STORIES) {
        for (const name of namesIn(story)) {
          const { row, merged } = found.get(`${story.title}/${name}`) ?? {};
          const fault = faultIn(story, name, kind, row?.verdict);
          if (fault) faults.push(`${story.title}/${name}: ${row?.rule} ${fault}`);
          counts[row?.verdict ?? 'agree']++;
          if (merged && story.work in EDITS)
            expect(String(merges.get(merged)), story.title).toBe(EDITS[story.work](story.mirror[name].text));
        }
      }
      expect(faults).toEqual([]);
      expect(summary.counts).toEqual(counts);
      expect(new Set(items.map(({ row }) => row.id)).size).toBe(items.length);

      const merging = items.filter(({ row }) => row.canMerge).map(({ row }) => path.dirname(row.path));
      expect(merging.includes('revised/old/edit-end')).toBe(kind === 'hashed');
      expect(merging.includes('revised/ancient/edit-end')).toBe(base === folder);
      expect(
        merging.filter((title) => /cut-off|zeroed|emptied|shorten|revised.*edit-start/.test(title)),
      ).toEqual([]);
    },
  );

  test('planning changes nothing, and gives the same plan again', async () => {
    const [tree, copy] = [keepCopy(mirror), keepCopy(mirror, mirror.folder)];
    const once = await examine('film', {}, mirror);
    site().link.reset();
    expect((await examine('film', {}, mirror)).items.map(({ row }) => row)).toEqual(
      once.items.map(({ row }) => row),
    );
    expect([...differences(tree, mirror.tree), ...differences(copy, mirror.folder)]).toEqual([]);
    // Each story's file is 1,640 bytes, of which 1,200 would not compress.
    if (transport === 'helper') expect(site().link.total() / STORIES.length).toBeLessThan(200);
  });
});
