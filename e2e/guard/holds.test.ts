import { describe, expect, test } from 'vitest';
import { setPaused, setPinned } from '../../electron/engine/index.ts';
import { TRANSPORTS } from '../rig/mirror.ts';
import { dice, write } from '../rig/trees.ts';
import {
  DAY,
  edit,
  expectHeld,
  expectPasses,
  LAST_YEAR,
  onServer,
  pass,
  pinsOf,
  remove,
  rewrite,
  scramble,
  shots,
  shout,
  useStudio,
} from './studio.ts';

const { site, mirrored } = useStudio();

test('a held sync exits 3 and says what it saw, by folder, with examples', async () => {
  const { mirror, files } = await mirrored('helper', (tree) => shots(tree, 15));
  const { mirroredAt } = mirror.status();
  remove(files.slice(0, 162));
  const { code, stdout } = await mirror.cli.run('sync');
  expect(code).toBe(3);
  expect(stdout).toContain('162 of 180 files (90%');
  expect(stdout).toMatch(/shot10: 12 files, [\d.]+ \w+ \(take10.scn, take11.scn, take12.scn, \.\.\.\)/);
  expect(stdout).toContain('and 18 more files');
  expect(stdout).toContain('lifeboat sync film --accept');
  expect(await mirror.cli.json('status')).toMatchObject({
    code: 3,
    body: { mirrors: [{ verdict: 'held', files: 180, mirroredAt }] },
  });
  expect((await mirror.verify()).problems).toEqual([]);
});

test('a hold pins the last snapshot for as long as it lasts, and for 90 days more', async () => {
  const { mirror, files, backUp } = await mirrored();
  await backUp();
  remove(files.slice(0, 60));
  await expectHeld(mirror, 'gone');
  await expect(setPinned(mirror.home, 'film', 's1', false)).rejects.toThrow(/held/);
  pass(200 * DAY);
  await expectHeld(mirror, 'gone');
  expect(await pinsOf(mirror)).toMatchObject([{ id: 's1', until: null }]);
  await onServer(mirror, 'cp -a ../backup/. .');
  await expectPasses(mirror);
  expect(await pinsOf(mirror)).toMatchObject([
    { id: 's1', until: new Date(Date.now() + 90 * DAY).toISOString() },
  ]);
});

describe.each(TRANSPORTS)('over %s', (transport) => {
  async function wiped() {
    const made = await mirrored(transport);
    await made.backUp();
    remove(made.files.slice(0, 108));
    await expectHeld(made.mirror, 'gone');
    return made;
  }

  test('a hold lifts only when the last file is back with its recorded content, whatever its date', async () => {
    const { mirror, files } = await wiped();
    await onServer(mirror, 'cp -r ../backup/. .');
    remove([files[0]]);
    expect((await expectHeld(mirror, 'gone')).differences[0]).toMatchObject({ kind: 'missing', files: 1 });
    await onServer(mirror, 'cp -r ../backup/. .');
    rewrite([files[50]], shout);
    await expectHeld(mirror, 'gone');
    await onServer(mirror, 'cp -r ../backup/. .');
    await expectPasses(mirror);
    expect(mirror.status()).toMatchObject({ verdict: 'fresh', hold: null });
  });

  test('a bad restore keeps the hold, which says how the server now differs', async () => {
    const { mirror, files } = await wiped();
    await onServer(mirror, 'cp -a ../backup/. .');
    remove(files.slice(0, 2));
    rewrite(files.slice(12, 15), shout, LAST_YEAR - 1e6);
    rewrite(files.slice(24, 25), edit);
    write(mirror.tree, 'restore.log', 'done');
    const { findings, differences } = await expectHeld(mirror, 'gone');
    expect(findings[0].files).toBe(108);
    expect(differences).toMatchObject([
      { kind: 'missing', files: 2, folders: [{ folder: 'shot10' }] },
      { kind: 'different', files: 1, folders: [{ examples: ['shot12/take10.scn'] }] },
      { kind: 'older', files: 3, folders: [{ folder: 'shot11' }] },
      { kind: 'new', files: 1 },
    ]);
  });

  test('a restore with the right sizes and dates, and one wrong content, keeps the hold', async () => {
    const { mirror, files } = await wiped();
    await onServer(mirror, 'cp -a ../backup/. .');
    rewrite([files[70]], shout, 'kept');
    expect((await expectHeld(mirror, 'gone')).differences).toMatchObject([{ kind: 'different', files: 1 }]);
  });

  test('a hold that began on a sample waits for the files outside the sample too', async () => {
    const { mirror, files, backUp } = await mirrored(transport, (tree) => shots(tree, 10, 30));
    await backUp();
    rewrite(files, scramble);
    const [{ message, folders }] = (await expectHeld(mirror, 'mangled')).findings;
    expect(message).toContain('sample');
    expect(folders.flatMap(({ examples }) => examples)).not.toContain('shot10/take10.scn');
    await onServer(mirror, 'cp -a ../backup/. .');
    rewrite([files[0]], scramble);
    await expectHeld(mirror, 'mangled');
  });

  test('ordinary work done beside a disaster does not keep its hold from lifting', async () => {
    const { mirror, files, backUp } = await mirrored(transport);
    await backUp();
    rewrite(files.slice(0, 12), scramble);
    remove(files.slice(-1));
    rewrite(files.slice(50, 52), edit);
    await expectHeld(mirror, 'mangled');
    await onServer(mirror, 'cp -a ../backup/shot10 .');
    await expectPasses(mirror);
  });
});

describe('pause', () => {
  test('freezes a mirror, even against --accept, until resume', async () => {
    const { mirror, files } = await mirrored();
    rewrite([files[0]], edit);
    await mirror.cli.must('pause', 'film');
    expect(await mirror.cli.json('sync', 'film', '--accept')).toMatchObject({
      code: 1,
      body: { error: { code: 'paused' } },
    });
    expect(mirror.status().paused).toBe(true);
    expect(await mirror.snapshots()).toHaveLength(1);
    await mirror.cli.must('resume', 'film');
    await expectPasses(mirror);
  });

  test('stops a sync that is running, before it changes the copy', async () => {
    const { mirror } = await mirrored();
    write(mirror.tree, 'large', dice('large').bytes(2e6));
    site().link.after(500_000, () => setPaused(mirror.home, 'film', true));
    await expect(mirror.sync()).rejects.toMatchObject({ code: 'paused' });
    expect(mirror.differences()).toEqual(['large: missing']);
  });
});
