import { describe, expect, onTestFinished, test } from 'vitest';
import { loadMirror } from '../electron/engine/mirror/mirror.ts';
import { Store } from '../electron/engine/store/store.ts';
import { previewSync } from '../electron/engine/sync/preview.ts';
import { LINKS } from './rig/link.ts';
import { TRANSPORTS, useSite } from './rig/mirror.ts';
import { watchingDisk } from './rig/operations.ts';
import { busyDay, put, read, shell } from './rig/scene.ts';
import { dice, film } from './rig/trees.ts';

const { site, addMirror } = useSite();

describe.each(TRANSPORTS)('over %s', (transport) => {
  test('a dry run counts what the sync then does, and writes nothing in the mirror', async () => {
    const mirror = await addMirror({ transport });
    await busyDay(mirror);
    const written = [];
    const preview = await watchingDisk(
      ({ path }) => !path.startsWith(mirror.home) && written.push(path),
      () => previewSync('film', {}, { home: mirror.home }),
    );
    expect(written).toEqual([]);
    expect(preview).toMatchObject({ wouldHold: false, mended: 1 });
    expect(preview.paths.moved).toMatchObject([
      { from: 'shot/take', path: 'docs/shot/take' },
      { from: 'moved', path: 'locked/moved' },
    ]);
    expect(preview.changes).toEqual((await mirror.sync()).changes);
  });
});

test('it says that the guard would hold, and starts no hold', async () => {
  const mirror = await addMirror();
  film(mirror.tree, dice(1), 100);
  await mirror.sync();
  const { mirroredAt, lastSync } = mirror.status();
  shell(mirror.tree, 'rm -r seq0; touch left');
  const { code, stdout } = await mirror.cli.run('sync', 'film', '--dry-run');
  expect(code).toBe(3);
  expect(stdout).toMatch(/100 removed.*and 80 more.*would hold.*100 of 100 files/s);
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', hold: null, mirroredAt, lastSync });
  const accepted = await mirror.cli.json('sync', 'film', '--dry-run', '--accept');
  expect([accepted.code, accepted.body.mirrors[0].paths.removed.length]).toEqual([0, 100]);
});

test('its estimate follows the link or the limit, and costs little of either', async () => {
  const mirror = await addMirror();
  put(mirror.tree, 'plate', dice('plate').bytes(4e6));
  onTestFinished(() => void (site().link.shape = LINKS.open));
  site().link.shape = { down: 800e3, up: 800e3, rtt: 0 };
  const preview = await previewSync('film', {}, { home: mirror.home });
  expect(preview).toMatchObject({ fetchFiles: 1, fetchBytes: 4e6, limit: null });
  // The line needs 40 seconds.
  expect(preview.estimatedSeconds).toBeGreaterThan(20);
  expect(preview.wireBytes).toBeLessThan(0.05 * 4e6);

  site().link.shape = LINKS.open;
  const [limited] = (await mirror.cli.json('sync', '--dry-run', '--limit', '40kB')).body.mirrors;
  expect(limited.limit).toBe(40_000);
  expect(limited.estimatedSeconds).toBeGreaterThan(100);
  expect(mirror.status().verdict).toBe('never-synced');
});

test('it runs beside a sync, unless its server commands would undo those of the sync', async () => {
  const mirror = await addMirror();
  const preview = () => previewSync('film', {}, { home: mirror.home });
  const besideWriter = () => Store.write(loadMirror(mirror.home, 'film'), preview);
  expect((await besideWriter()).outcome).toBe('previewed');
  await mirror.configure((all) => void (all.afterSync = `echo after >> ${mirror.at('log')}`));
  await expect(besideWriter()).rejects.toMatchObject({ code: 'busy' });
  await preview();
  expect(read(mirror.at(), 'log')).toBe('after\n');
});
