import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { listBases, readBase } from '../../electron/engine/bases/bases.ts';
import { MAX_BASES } from '../../electron/engine/bases/choice.ts';
import { diskFull } from '../../electron/engine/disk/disk.ts';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { atRoot, walkFiles } from '../../electron/engine/tree/walk.ts';
import type { TestMirror } from '../rig/mirror.ts';
import { onceAt, onPhase, watchingDisk } from '../rig/operations.ts';
import { keepCopy, putBack } from '../rig/scene.ts';
import { smallDisk } from '../rig/small-disk.ts';
import { write } from '../rig/trees.ts';
import { DAY, edit, LAST_YEAR, onServer, pass, remove, rewrite, shots, useStudio } from './studio.ts';

const { site, addMirror, mirrored } = useStudio();

const bases = ({ home }: TestMirror) => listBases(home, 'film');
const suggested = (mirror: TestMirror) => bases(mirror).flatMap((base) => (base.suggested ? base.id : []));
const fileOf = ({ folder }: TestMirror, id: string) => path.join(folder, '.lifeboat/bases', `${id}.base`);

function recorded({ folder }: TestMirror, id: string) {
  const { trees, root } = readBase(layoutOf(folder), id);
  return Object.fromEntries([...walkFiles(trees, atRoot(root))].map(({ path, entry }) => [path, entry.hash]));
}

function hashesIn(tree: string) {
  const names = (fs.readdirSync(tree, { recursive: true }) as string[]).filter((name) => name.includes('.'));
  const hash = (name: string) =>
    createHash('sha256')
      .update(fs.readFileSync(path.join(tree, name)))
      .digest('hex');
  return Object.fromEntries(names.map((name) => [name, hash(name)]));
}

async function held(mirror: TestMirror, more = {}) {
  const report = await mirror.sync({}, more);
  expect(report.outcome).toBe('held');
  return report;
}

/** Wiped, with a backup whose first 30 files are older versions. */
async function wiped(transport: 'helper' | 'sftp' = 'helper') {
  const { mirror, files, backUp } = await mirrored(transport);
  const backup = await backUp();
  rewrite(
    files.slice(0, 30).map((file) => file.replace(mirror.tree, backup)),
    () => 'old',
    LAST_YEAR - 1e6,
  );
  remove(files.slice(0, 108));
  return { mirror, files };
}

test.each([
  ['keeps dates', 'cp -a'],
  ['keeps no dates', 'cp -r'],
])('the end of a slow restore that %s is suggested, and each listing is exact', async (_, copy) => {
  const { mirror, files } = await wiped();
  const truths = [];
  const look = async () => {
    await held(mirror);
    truths.push(hashesIn(mirror.tree));
  };
  await look();
  expect(suggested(mirror)).toEqual(['b1']);
  for (const shots of ['shot1[0-5]', 'shot1[67]', 'shot18/take10.scn']) {
    await onServer(mirror, `cd ../backup; ${copy} --parents ${shots} ../tree/`);
    await look();
  }
  const later = Date.now() / 1000 + 60;
  rewrite(files.slice(20, 50), edit, later);
  await look();
  // Moved files keep their old dates, and one file fetched from the backup is no second restore.
  await onServer(mirror, 'mv shot19 final; cp -a ../backup/shot18/take11.scn shot18/');
  await look();

  expect(suggested(mirror)).toEqual(['b4']);
  truths.forEach((truth, index) => expect(recorded(mirror, `b${index + 1}`)).toEqual(truth));
  expect(bases(mirror).map(({ changes }) => Object.values(changes))).toEqual([
    [13, 0, 12],
    [0, 30, 0],
    [1, 0, 0],
    [24, 0, 0],
    [72, 0, 0],
    [0, 0, 108],
  ]);
  expect((await mirror.verify()).problems).toEqual([]);
});

test('a listing costs only what changed, and none is added when nothing did', async () => {
  const { mirror, files } = await mirrored('helper', (tree) => shots(tree, 100, 2));
  const idle = (await mirror.sync()).wireBytes;
  rewrite(files.slice(0, 600), (old) => old.reverse(), LAST_YEAR - 1e6);
  rewrite(files.slice(600), edit);
  const first = await held(mirror);
  await onServer(mirror, 'chmod -R u+r shot10; touch shot11');
  await held(mirror);
  const quiet = await held(mirror);
  expect(bases(mirror)).toHaveLength(1);
  expect(quiet.hold.base).toBe('b1');
  rewrite([files[700]], edit);
  const second = await held(mirror);

  expect(first.wireBytes).toBeGreaterThan(idle + 1200 * 32);
  expect(quiet.wireBytes).toBeLessThan(idle + 1000);
  expect(second.wireBytes).toBeLessThan(idle + 2000);
  expect(fs.statSync(fileOf(mirror, 'b2')).size).toBeLessThan(fs.statSync(fileOf(mirror, 'b1')).size / 5);
  expect(recorded(mirror, 'b2')).toEqual(hashesIn(mirror.tree));
});

test('over SFTP alone a listing holds sizes and dates, and nothing is downloaded for it', async () => {
  const { mirror } = await wiped('sftp');
  write(mirror.tree, 'plate.exr', Buffer.alloc(4 << 20, 1));
  expect((await held(mirror)).wireBytes).toBeLessThan(100_000);
  await held(mirror);
  expect(bases(mirror)).toMatchObject([{ id: 'b1', hashed: false, files: 13 }]);
  expect(new Set(Object.values(recorded(mirror, 'b1')))).toEqual(new Set([undefined]));
});

test('a file that cannot be hashed is named as unread', async () => {
  const { mirror } = await wiped();
  fs.chmodSync(write(mirror.tree, 'secret.txt', 'x'), 0);
  await held(mirror);
  await held(mirror);
  expect(bases(mirror)).toHaveLength(1);
  expect(readBase(layoutOf(mirror.folder), 'b1').unread).toEqual(['secret.txt']);
});

test('a cut, a cancel or a failing disk while recording never hides the hold', async () => {
  const { mirror } = await wiped();
  await mirror.configure((settings) => void (settings.afterSync = 'true'));
  const cancel = new AbortController();
  const full = () => {
    throw diskFull('here');
  };
  const attempts = [
    (stored) =>
      mirror.sync(
        { patienceMs: 0 },
        onPhase('recording', () => [stored(), site().link.cut()]),
      ),
    (stored) =>
      mirror.sync({}, { signal: cancel.signal, ...onPhase('recording', () => [stored(), cancel.abort()]) }),
    (stored) =>
      onceAt(
        ({ name, path }) => name === 'fsync' && path.endsWith('base.new'),
        () => [stored(), full()],
        mirror.sync,
      ),
  ];
  for (const [index, attempt] of attempts.entries()) {
    write(mirror.tree, `new${index}.txt`, 'to be hashed');
    let verdict;
    const { outcome, hold } = await attempt(() => (verdict = mirror.status().verdict));
    expect([verdict, outcome, hold.baseFault]).toEqual(['held', 'held', expect.any(String)]);
    expect(bases(mirror)).toEqual([]);
  }
  expect((await held(mirror)).hold).not.toHaveProperty('baseFault');
  expect(recorded(mirror, 'b1')).toEqual(hashesIn(mirror.tree));
});

test('with no room for a listing, a held sync says so and still exits 3', async () => {
  const disk = smallDisk(site(), 8);
  const mirror = await addMirror({ folder: path.join(disk.root, 'mirror') });
  const files = shots(mirror.tree);
  await mirror.sync();
  remove(files.slice(0, 108));
  disk.leaveFree(300_000);
  const { code, stdout } = await mirror.cli.run('sync', 'film');
  expect(code).toBe(3);
  expect(stdout).toMatch(/could not be recorded.*is full/);
  disk.makeRoom();
  await held(mirror);
  expect((await mirror.cli.run('status')).stdout).toMatch(
    /lifeboat bases film\n.*reconcile film.*\n.*base b1/,
  );
  expect((await mirror.cli.must('bases', 'film')).stdout).toMatch(/^b1 .* 12 files.*108 removed.*suggested/);
});

test('a damaged listing is refused, and the next stands by itself', async () => {
  const { mirror } = await wiped();
  await held(mirror);
  const data = fs.readFileSync(fileOf(mirror, 'b1'));
  data[data.length - 100] ^= 1;
  fs.writeFileSync(fileOf(mirror, 'b1'), data);
  expect(() => recorded(mirror, 'b1')).toThrow(/b1 is damaged/);
  expect(() => recorded(mirror, 'b9')).toThrow(/no recorded listing b9; it has b1/);
  await held(mirror);
  expect(recorded(mirror, 'b2')).toEqual(hashesIn(mirror.tree));
});

test('thinning keeps the first, the suggested and the newest listing, even if it is killed', async () => {
  const { mirror, files } = await wiped();
  const truths = {};
  const look = async () => void (truths[(await held(mirror)).hold.base] = hashesIn(mirror.tree));
  const expectExact = () =>
    bases(mirror).forEach(({ id }) => expect(recorded(mirror, id), id).toEqual(truths[id]));
  await look();
  await onServer(mirror, 'cp -a ../backup/. .');
  await look();
  for (let day = 0; day < MAX_BASES + 2; day++) {
    rewrite([files[(day * 13) % 120]], edit, Date.now() / 1000 + 60 + day);
    await look();
  }
  const ids = bases(mirror).map(({ id }) => id);
  expect([ids.length, ids[0], ids.at(-1), suggested(mirror)]).toEqual([
    MAX_BASES,
    `b${MAX_BASES + 4}`,
    'b1',
    ['b2'],
  ]);
  expectExact();

  write(mirror.tree, 'last.txt', 'one more');
  const instants = [];
  const keep = ({ path }) => path.includes('/bases/') && instants.push(keepCopy(mirror, mirror.folder));
  await watchingDisk(keep, look);
  expect(instants.length).toBeGreaterThan(6);
  for (const instant of instants) {
    putBack(mirror, instant);
    expectExact();
  }
});

test('listings outlast their hold by 90 days, and a new hold has its own suggestion', async () => {
  const { mirror, files } = await wiped();
  await held(mirror);
  await onServer(mirror, 'cp -a ../backup/. .');
  await held(mirror);
  await mirror.sync({ accept: true });
  pass(89 * DAY);
  await mirror.sync();
  expect(suggested(mirror)).toEqual(['b2']);
  remove(files.slice(0, 100));
  await held(mirror);
  expect([bases(mirror).length, suggested(mirror)]).toEqual([3, ['b3']]);
  await mirror.sync({ accept: true });
  pass(91 * DAY);
  await mirror.sync();
  expect(bases(mirror)).toEqual([]);
});
