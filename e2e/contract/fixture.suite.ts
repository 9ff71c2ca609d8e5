// Each archive was written by a release. If one stops opening, mend the code: the archive never changes.
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listPlans } from '../../electron/engine/reconcile/docket/docket.ts';
import { bash } from '../rig/process.ts';
import { put } from '../rig/scene.ts';
import type { Site } from '../rig/site.ts';
import { differences } from '../rig/trees.ts';
import { commandLineAt } from './command-line.ts';
import { type Listing, listTree, withoutFolders } from './listing.ts';

export const HELD: Record<string, Record<string, Listing>> = JSON.parse(
  fs.readFileSync(`${import.meta.dirname}/0.1.0.json`, 'utf8'),
);

/** Unpacks the account that wrote the fixture, and puts its server's trees where `studio-lan:film` finds them. */
export async function unpack(site: Site) {
  const root = fs.mkdtempSync(site.at('ann-'));
  await bash(
    `tar -xpzf '${import.meta.dirname}/0.1.0.tar.gz' --warning=no-timestamp; cp ../ssh_config .
     find policy.toml state -name '*.json' -o -name '*.toml' | xargs sed -i 's|/srv/ann|${root}|g'
     for tree in server/*; do ln -sfn "$PWD/$tree" ../server-home/; done`,
    root,
  );
  const at = (path: string) => `${root}/${path}`;
  return { at, lifeboat: commandLineAt(at('state')).json };
}

/** The folders of a partial snapshot, or above a replaced file, are not any one state of the server. */
export function expectHeld(mirror: string, id: string, tree: string) {
  const hasFolders = Object.values(HELD[mirror][id]).some((what) => what.startsWith('folder'));
  expect(hasFolders ? listTree(tree) : withoutFolders(listTree(tree)), `${mirror} ${id}`).toEqual(
    HELD[mirror][id],
  );
}

async function expectRestores({ at, lifeboat }: Awaited<ReturnType<typeof unpack>>, mirror: string) {
  for (const id of Object.keys(HELD[mirror])) {
    const target = fs.mkdtempSync(at('restored-'));
    await lifeboat(0, 'restore', mirror, target, '--at', id);
    expectHeld(mirror, id, target);
  }
}

export function fixtureSuite(site: () => Site) {
  test('on another computer and a read-only disk, it opens and restores every snapshot', async () => {
    const { at } = await unpack(site());
    await bash('mount --bind film film; mount -o remount,bind,ro film', at(''));
    onTestFinished(async () => void (await bash('umount --lazy film', at(''))));
    const { json: lifeboat } = commandLineAt(at('new-computer'));
    expect((await lifeboat(0, 'open', at('film'))).mirror).toMatchObject({ name: 'film', verdict: 'held' });
    expect((await lifeboat(0, 'verify', 'film')).problems).toEqual([]);
    await expectRestores({ at, lifeboat }, 'film');
  });

  test('its account finds all that it had stored', async () => {
    const { at, lifeboat } = await unpack(site());
    const { mirrors } = await lifeboat(3, 'status');
    expect(mirrors).toMatchObject([
      { name: 'film', verdict: 'held', lastVerify: { problemCount: 0 }, drill: { last: { problems: [] } } },
      { name: 'seeded', verdict: 'never-synced', paused: true },
      { name: 'stick' },
    ]);
    const { snapshots, replaced } = await lifeboat(0, 'history', 'film');
    const idsOf = (list) => list.map(({ id }) => id).join(' ');
    expect(idsOf([...snapshots, ...replaced])).toBe('s6 s5 s3 s2 s1 r1');
    expect(idsOf(snapshots.filter(({ partial }) => partial))).toBe('s1');
    expect(idsOf(snapshots.filter(({ pins }) => pins.length > 0))).toBe('s6 s2');
    expect(idsOf((await lifeboat(0, 'bases', 'film')).bases)).toBe('b2 b1');
    expect((await lifeboat(0, 'activity', 'film', '--all')).runs.map(({ job }) => job)).toEqual(
      expect.arrayContaining(['sync', 'verify', 'drill']),
    );
    const { edits } = await lifeboat(0, 'edits', 'film');
    expect(edits.map(({ location }) => fs.readFileSync(location, 'utf8')).sort()).toEqual([
      'added here\n',
      'edited here\n',
    ]);
    expect((await lifeboat(0, 'set', 'film')).settings).toMatchObject({
      everySeconds: 7200,
      excludes: ['*.tmp'],
      line: { budgetBytes: 50e9 },
      drill: { everySeconds: 30 * 86_400 },
    });
    expect((await lifeboat(1, 'set', 'film', 'every=1h')).error.code).toBe('forbidden');
    expect(listPlans(at('state'), 'film')).toMatchObject([{ plan: 'p1', counts: { review: 1 } }]);
    await lifeboat(0, 'retire', 'gone', '--forget');

    // A report from the future is a fault, and this computer's clock may be behind the one that wrote it.
    vi.setSystemTime(Math.max(Date.now(), fs.statSync(at('server/fleet/laptop-17.json')).mtimeMs));
    onTestFinished(() => void vi.useRealTimers());
    const fleet = await lifeboat(4, 'fleet', at('server/fleet'), '--min-copies', '2');
    expect(fleet.problems).toEqual([]);
    expect(fleet.copies).toContainEqual(
      expect.objectContaining({ machine: 'laptop-17', mirror: 'film', verdict: 'held' }),
    );
  });

  test('with its catalog deleted it is rebuilt, its plan applies, and it syncs onward', async () => {
    const { at, lifeboat } = await unpack(site());
    fs.rmSync(at('film/.lifeboat/catalog.db'));
    expect((await lifeboat(0, 'verify', 'film', '--repair')).problems).toEqual([]);
    expect(fs.statSync(at('film/.lifeboat/catalog.db')).size).toBeGreaterThan(0);
    await lifeboat(0, 'reconcile', 'film', '--apply', at('decided.csv'), '--yes');
    put(at('server/film'), 'later', 'years later');
    await lifeboat(0, 'sync', 'film', '--accept');
    expect(differences(at('server/film'), at('film/current'))).toEqual([]);
    const changed = Object.entries(withoutFolders(listTree(at('server/film')))).filter(
      ([path, what]) => what !== HELD.film.s6[path],
    );
    expect(changed.map(([path]) => path)).toEqual(['docs/plan.txt', 'later']);
    await lifeboat(0, 'prune', 'film');
    expect((await lifeboat(0, 'verify', 'film')).problems).toEqual([]);
    await expectRestores({ at, lifeboat }, 'film');
  });

  test('its interrupted commit is finished with no server, and its waiting seed is used', async () => {
    const { at, lifeboat } = await unpack(site());
    expect(fs.existsSync(at('stick/.lifeboat/journal'))).toBe(true);
    fs.renameSync(at('server/stick'), at('server/away'));
    expect((await lifeboat(0, 'verify', 'stick')).problems).toEqual([]);
    await expectRestores({ at, lifeboat }, 'stick');

    await lifeboat(0, 'resume', 'seeded');
    const { ino } = fs.statSync(at('seeded/.lifeboat/seed/files/one'));
    await lifeboat(0, 'sync', 'seeded');
    expect(differences(at('server/seeded'), at('seeded/current'))).toEqual([]);
    expect(fs.statSync(at('seeded/current/one')).ino).toBe(ino);
  });

  test('a mirror of a newer format is refused by every command, untouched', async () => {
    const { at, lifeboat } = await unpack(site());
    await bash(`echo '{"format": 2}' | tee stick/.lifeboat/mirror.json{,.copy}`, at(''));
    const before = listTree(at('stick'));
    const commands =
      'sync,verify --repair,history,prune,drill,pause,pin s1,edits --discard,bases,set every=1h,retire --yes';
    const lines = commands.split(',').map((line) => line.split(' ').toSpliced(1, 0, 'stick'));
    lines.push(
      ['open', at('stick')],
      ['restore', 'stick', at('out')],
      ['reconcile', 'stick', '--plan', at('p.csv')],
    );
    for (const words of lines) {
      const body = await lifeboat(1, ...words);
      expect(JSON.stringify(body), words[0]).toContain('"newer-format"');
    }
    expect((await lifeboat(4, 'status', 'stick')).mirrors[0].verdict).toBe('unavailable');
    expect(listTree(at('stick'))).toEqual(before);
  });
}
