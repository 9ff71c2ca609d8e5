import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { useSite } from '../rig/mirror.ts';
import { put, read, shell } from '../rig/scene.ts';
import { dice, differences } from '../rig/trees.ts';
import { drafts, folderFacts, reach, studio, WAYS, wipe } from './scene.ts';

const { site, addMirror } = useSite();

describe.each(WAYS)('by %s', (way) => {
  test('a wiped tree comes back exactly, and is proved', async () => {
    const mirror = await addMirror();
    const good = await studio(mirror);
    wipe(mirror.tree);
    const { code, stdout, stderr } = await mirror.cli.run(...reach(mirror, way).args, '--json');
    expect(stderr).toMatch(/Plan for .*\n {2}fill in +9 files/);
    expect(stderr.includes('downloading')).toBe(way === 'sftp');
    const method = way === 'sftp' ? 'downloaded' : 'hashed';
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({
      ...{ code: 0, transport: way, restored: 9, present: 0, failed: [] },
      proof: { method, files: 8, links: 1, unproved: [] },
    });
    expect(differences(good, mirror.tree)).toEqual([]);
    expect(folderFacts(mirror.tree)).toBe(folderFacts(good));
    expect(fs.statSync(path.join(mirror.tree, 'plan.txt')).nlink).toBe(2);
    expect(await reach(mirror, way).restore()).toMatchObject({
      restored: 0,
      present: 9,
      proof: { files: 8 },
    });
  });

  test('other content under the same size and date is listed, and nothing is replaced or deleted', async () => {
    const mirror = await addMirror();
    const good = await studio(mirror);
    shell(mirror.tree, `printf 'FIRST shots/a.scn' > shots/a.scn; touch -r ${good}/shots/a.scn shots/a.scn`);
    shell(mirror.tree, 'rm tools/plan.txt; echo mine > mine; chmod 600 tools/run.sh');
    expect(await mirror.cli.json(...reach(mirror, way).args)).toMatchObject({
      code: 4,
      body: { restored: 1, differing: ['shots/a.scn'], otherAttributes: 1, proof: { files: 7 } },
    });
    expect(differences(good, mirror.tree)).toEqual([
      'mine: extra',
      'shots/a.scn: content',
      'tools/run.sh: mode',
    ]);
    expect(fs.statSync(path.join(mirror.tree, 'plan.txt')).nlink).toBe(2);
  });

  test('even an overwrite leaves a clash of kinds alone, and accounts for what belongs beneath it', async () => {
    const mirror = await addMirror();
    await studio(mirror);
    const outside = mirror.at('outside');
    shell(mirror.tree, `mkdir ${outside}; rm -r shots empty; ln -s ${outside} shots; mkdir empty`);
    const { differing, failed, restored } = await reach(mirror, way).restore({ overwrite: true });
    expect({ differing, restored }).toEqual({ differing: ['empty', 'shots'], restored: 0 });
    expect(failed.map((file) => file.path)).toEqual([
      'shots/a.scn',
      'shots/caf\\xe9 [1]',
      'shots/deep/b.scn',
    ]);
    expect(failed[2].detail).toBe('a link stands where its folder shots belongs');
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test('chosen paths land in a folder that does not exist yet, and are found there the next time', async () => {
    const mirror = await addMirror();
    await studio(mirror);
    const { restore } = reach(mirror, way, mirror.at('new/film'));
    const exactPaths = ['shots/caf\xe9 [1]', 'shots/deep', 'shots/deep/b.scn'];
    expect(await restore({ exactPaths, dryRun: true })).toMatchObject({
      restored: 2,
      proof: null,
      report: null,
    });
    expect(fs.existsSync(mirror.at('new'))).toBe(false);
    expect(await restore({ exactPaths })).toMatchObject({ restored: 2, proof: { files: 2, unproved: [] } });
    expect(fs.readdirSync(mirror.at('new/film'), { recursive: true })).toHaveLength(4);
    expect(await restore({ exactPaths })).toMatchObject({ restored: 0, present: 2 });
  });

  test('a file that changes behind the restore is not claimed as proved', async () => {
    const mirror = await addMirror();
    await studio(mirror);
    const approve = () => Boolean(put(mirror.tree, 'shots/a.scn', 'FIRST shots/a.scn'));
    const { proof, report } = await reach(mirror, way).restore({ approve });
    expect(proof).toMatchObject({ files: 7, unproved: [{ path: 'shots/a.scn' }] });
    expect(fs.readFileSync(report.html, 'utf8')).not.toContain('Restored and proved');
  });

  test('a damaged file of the mirror is never sent, and leftover drafts are cleared unreported', async () => {
    const mirror = await addMirror();
    const good = await studio(mirror);
    fs.writeFileSync(path.join(mirror.current, 'shots/a.scn'), 'FIRST shots/a.scn');
    shell(mirror.tree, 'rm shots/a.scn; echo half > tools/.lifeboat-0123456789abcdef');
    const { failed, differing } = await reach(mirror, way).restore();
    expect({ failed, differing }).toEqual({
      failed: [{ path: 'shots/a.scn', detail: expect.stringContaining('no sound copy') }],
      differing: [],
    });
    expect(drafts(mirror.tree)).toBe('');
    expect(differences(good, mirror.tree)).toEqual(['shots/a.scn: missing']);
  });
});

test('content that the server holds at another path does not cross the wire', async () => {
  const mirror = await addMirror();
  const roll = dice('moved');
  for (const name of ['plates/one.exr', 'plates/two.exr']) put(mirror.tree, name, roll.bytes(1 << 20));
  await mirror.sync();
  shell(
    mirror.tree,
    'mv plates lost+found; mv lost+found/one.exr lost+found/123; echo more >> lost+found/two.exr',
  );
  const { restored, wireBytes } = await reach(mirror, 'helper').restore();
  expect(restored).toBe(2);
  expect(wireBytes).toBeLessThan(100_000);
  expect(differences(mirror.current, mirror.tree)).toEqual(['lost+found: extra']);
});

test('with a path, the rest of the target is not listed', async () => {
  const mirror = await addMirror();
  await studio(mirror);
  const { restore } = reach(mirror, 'sftp');
  const cost = async () => (await restore({ paths: ['shots/deep'] })).wireBytes;
  const before = await cost();
  for (let index = 0; index < 1000; index++) put(mirror.tree, `shots/other/${index}`, '');
  expect(await cost()).toBeLessThan(before + 5000);
});

test('a held mirror restores the snapshot that the hold pinned, which lifts the hold', async () => {
  const mirror = await addMirror();
  const good = await studio(mirror);
  wipe(mirror.tree);
  const { hold } = await mirror.sync();
  expect(await reach(mirror, 'helper').restore()).toMatchObject({ snapshot: hold.snapshot });
  expect(differences(good, mirror.tree)).toEqual([]);
  expect((await mirror.sync()).outcome).toBe('synced');
});

test('the report says what was left and never held, with names as text and long lists bounded', async () => {
  const mirror = await addMirror({ excludes: ['*.tmp'] });
  const names = [
    '<img src=x onerror=alert(1)>',
    ...Array.from({ length: 250 }, (_, index) => `take${index}`),
  ];
  for (const name of names) put(mirror.tree, name, 'ours');
  fs.chmodSync(put(mirror.tree, 'closed', 'x'), 0);
  await mirror.sync();
  for (const name of names) put(mirror.tree, name, 'theirs');
  const args = ['restore', 'film', `ssh://studio-lan${mirror.tree}`, '--report'];
  expect((await mirror.cli.run(...args, site().at('nowhere/report'))).code).toBe(2);
  const { body } = await mirror.cli.json(...args, mirror.at('report.html'));
  expect(JSON.parse(read(mirror.at(), 'report.json'))).toEqual(body);
  expect(body).toMatchObject({ unread: ['closed'], excludes: ['*.tmp'], differing: { length: 251 } });
  const page = read(mirror.at(), 'report.html');
  for (const text of [
    '&#60;img src=x',
    'And 51 more',
    '<code>closed</code>',
    '<code>*.tmp</code>',
    'No file was proved',
  ])
    expect(page).toContain(text);
  expect(page).not.toMatch(/<(img|script|link)/);
});

test("the README's commands put a tree back with no Lifeboat", async () => {
  const mirror = await addMirror();
  const good = await studio(mirror);
  shell(mirror.tree, 'rm -r shots; echo theirs > tools/run.sh');
  const [fill, check, replace] = read(mirror.folder, 'README.txt')
    .match(/rsync -.*/g)
    .map((line) => () => String(shell(mirror.folder, line.replace('SERVER:FOLDER', mirror.tree))));
  fill();
  expect(check()).toBe('tools/run.sh\n');
  replace();
  expect(check()).toBe('');
  expect(differences(good, mirror.tree)).toEqual([]);
  expect(read(mirror.at(), 'replaced-by-hand/tools/run.sh')).toBe('theirs\n');
});
