import { describe, expect, test } from 'vitest';
import { setPinned } from '../../electron/engine/index.ts';
import { TRANSPORTS } from '../rig/mirror.ts';
import {
  DAY,
  edit,
  expectHeld,
  expectPasses,
  HOUR,
  LAST_YEAR,
  onServer,
  pass,
  pinsOf,
  remove,
  rewrite,
  scramble,
  shots,
  useStudio,
} from './studio.ts';

const { mirrored } = useStudio();

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('losses add up over 30 days, and no longer', async () => {
    const { mirror, files } = await mirrored(transport);
    for (const [days, lost] of [
      [0, 20],
      [15, 20],
      [16, 20],
    ]) {
      pass(days * DAY);
      remove(files.splice(0, lost));
      await expectPasses(mirror);
    }
    pass(13 * DAY);
    remove(files.splice(0, 10));
    expect((await expectHeld(mirror, 'gone')).findings[0].message).toMatch(
      /^50 of 100 files .* last 30 days/,
    );
  });

  test.for([
    ['mangled', (files: string[]) => rewrite(files, scramble)],
    ['back-in-time', (files: string[]) => rewrite(files, edit, LAST_YEAR - 1e6)],
  ] as const)('%s files add up over 24 hours, and no longer', async ([sign, harm]) => {
    const { mirror, files } = await mirrored(transport);
    for (const hours of [0, 25]) {
      pass(hours * HOUR);
      harm(files.splice(0, 6));
      await expectPasses(mirror);
    }
    pass(23 * HOUR);
    harm(files.splice(0, 4));
    expect((await expectHeld(mirror, sign)).findings[0].message).toMatch(/^10 files .* last 24 hours/);
  });
});

test('files made and deleted within a day do not add up, and those that lived longer do', async () => {
  const { mirror } = await mirrored();
  async function comeAndGo(round: number, life: number) {
    shots(`${mirror.tree}/render${round}`, 3, 20 + round);
    await expectPasses(mirror);
    pass(life);
    await onServer(mirror, `rm -r render${round}`);
  }
  for (const [round, hours] of [23, 23, 25].entries()) {
    await comeAndGo(round, hours * HOUR);
    await expectPasses(mirror);
  }
  await comeAndGo(3, 25 * HOUR);
  expect((await expectHeld(mirror, 'gone')).findings[0].files).toBe(72);
});

test('old files that were moved and edited today are not taken for short-lived', async () => {
  const { mirror, files } = await mirrored();
  rewrite(files, edit);
  await onServer(mirror, 'mkdir new; mv shot* new');
  await expectPasses(mirror);
  await onServer(mirror, 'rm -r new/shot1[012]');
  await expectPasses(mirror);
  await onServer(mirror, 'rm -r new/shot1[345]');
  await expectHeld(mirror, 'gone');
});

test('lost files that come back no longer count', async () => {
  const { mirror, files, backUp } = await mirrored();
  await backUp();
  remove(files.slice(0, 40));
  await expectPasses(mirror);
  await onServer(mirror, 'cp -a ../backup/. .');
  await expectPasses(mirror);
  remove(files.slice(40, 80));
  await expectPasses(mirror);
});

test('losses in a folder since marked as scratch no longer count', async () => {
  const { mirror, files } = await mirrored();
  remove(files.slice(0, 36));
  await expectPasses(mirror);
  await mirror.configure(({ scratch }) => void scratch.push('shot1[012]/'));
  remove(files.slice(36, 56));
  await expectPasses(mirror);
});

test('--accept takes the change, keeps the pin, and starts the sums afresh', async () => {
  const { mirror, files } = await mirrored('helper', (tree) => shots(tree, 15));
  remove(files.splice(0, 20));
  await expectPasses(mirror);
  remove(files.splice(0, 30));
  await expectHeld(mirror, 'gone');
  await mirror.cli.must('sync', 'film', '--accept');
  expect(mirror.differences()).toEqual([]);
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', hold: null });
  expect(await pinsOf(mirror)).toMatchObject([{ id: 's2', until: expect.any(String) }]);
  remove(files.splice(0, 49));
  await expectPasses(mirror);
});

describe('below the limits', () => {
  async function afterLosingAFolder() {
    const { mirror } = await mirrored('helper', (tree) => [shots(tree), shots(`${tree}/props`, 3, 13)]);
    await onServer(mirror, 'rm -r props');
    return { mirror, report: await expectPasses(mirror) };
  }

  test('a lost large folder raises a notice, and pins the snapshot before it for 90 days', async () => {
    const { mirror, report } = await afterLosingAFolder();
    expect(report.notices).toMatchObject([
      { kind: 'lost-folder', message: expect.stringContaining('props lost 36 files') },
    ]);
    expect(mirror.status().notices).toEqual(report.notices);
    const [second, first] = await mirror.snapshots();
    expect(await pinsOf(mirror)).toMatchObject([{ id: 's1', pinnedBytes: first.bytes - second.bytes }]);

    await mirror.configure(
      ({ retention }) => void Object.assign(retention, { dailyDays: 0, weeklyWeeks: 0 }),
    );
    for (const [days, kept] of [
      [89, ['s2', 's1']],
      [2, ['s2']],
    ] as const) {
      pass(days * DAY);
      await mirror.prune();
      expect((await mirror.snapshots()).map(({ id }) => id)).toEqual(kept);
    }
  });

  test('an automatic pin can be released, and its notice goes with it', async () => {
    const { mirror } = await afterLosingAFolder();
    await setPinned(mirror.home, 'film', 's1', false);
    expect(await pinsOf(mirror)).toEqual([]);
    expect(mirror.status().notices).toEqual([]);
  });

  test('a busy source that goes quiet raises one notice, which stands until it changes again', async () => {
    const { mirror, files } = await mirrored('helper', (tree) => shots(tree, 1));
    for (let day = 0; day < 4; day++) {
      pass(DAY);
      rewrite([files[day]], edit);
      await mirror.sync();
    }
    for (const [days, raised] of [
      [6, 0],
      [1, 1],
      [1, 0],
    ]) {
      pass(days * DAY);
      expect((await mirror.sync()).notices).toHaveLength(raised);
    }
    await mirror.verify();
    expect(mirror.status().notices).toMatchObject([{ kind: 'quiet-source' }]);
    rewrite([files[0]], edit);
    await mirror.sync();
    expect(mirror.status().notices).toEqual([]);
  });
});
