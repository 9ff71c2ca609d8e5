// The day that Lifeboat exists for, from start to end, through the command line alone.
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { lifeboatAt } from './rig/lifeboat.ts';
import { useSite } from './rig/mirror.ts';
import { must } from './rig/process.ts';
import { curves, dice, differences, film, write } from './rig/trees.ts';

const { site } = useSite();

const DAY = 86_400;
const daysAgo = (days: number) => Math.floor(Date.now() / 1000) - days * DAY;
const script = (changes: Record<number, string> = {}) =>
  Array.from({ length: 40 }, (_, line) => `${changes[line] ?? `Line ${line} of the script.`}\n`).join('');

function save(root: string, name: string, data: string | Buffer, when?: number) {
  const file = write(root, name, data);
  if (when) fs.utimesSync(file, when, when);
}

test('a wipe, a bad restore and a week of work end in the right tree, and only conflicts need a person', async () => {
  const { at, tree, sshConfig } = site();
  const [backup, right, roll] = [at('backup'), at('right'), dice('recovery')];
  const scenes = film(tree, roll, 400);
  const take = (count: number) => scenes.splice(0, count);
  const read = (root: string, name: string) => fs.readFileSync(path.join(root, name));
  save(tree, 'script.txt', script(), daysAgo(60));
  save(tree, 'poster.png', roll.bytes(5000), daysAgo(60));
  save(tree, 'cut/opening.scn', curves(roll, 30), daysAgo(60));
  fs.symlinkSync('script.txt', path.join(tree, 'latest'));
  fs.mkdirSync(path.join(tree, 'renders'));
  // The studio's own backups work for the last time.
  await must('cp', ['-a', tree, backup]);

  // The mirror is seeded in the office, and carried home.
  const office = lifeboatAt(site(), 'office');
  await office.must(
    'add',
    'film',
    `studio-lan:${tree}`,
    at('disk'),
    '--ssh-config',
    sshConfig,
    '--seed',
    backup,
  );
  await office.must('sync', 'film');
  fs.renameSync(at('disk'), at('disk-at-home'));
  const home = lifeboatAt(site(), 'home');
  await home.must('open', at('disk-at-home'), '--ssh-config', sshConfig);
  await home.must('set', 'film', `source=studio:${tree}`);

  // A month of work reaches the mirror, and never the backups.
  const [revised, added] = [take(30), Array.from({ length: 20 }, (_, index) => `finale/shot${index}.scn`)];
  for (const name of [...revised, ...added]) save(tree, name, curves(roll, 50), daysAgo(20));
  await home.must('sync', 'film');
  save(tree, 'script.txt', script({ 3: 'A better opening.' }), daysAgo(10));
  save(tree, 'poster.png', roll.bytes(5000), daysAgo(10));
  fs.rmSync(path.join(tree, 'cut'), { recursive: true });
  await home.must('sync', 'film');
  await must('cp', ['-a', tree, right]);

  const expectHold = async () => {
    expect((await home.run('sync', 'film')).code).toBe(3);
    expect((await home.json('status')).body.mirrors[0].verdict).toBe('held');
  };
  for (const name of scenes.slice(0, -40)) fs.rmSync(path.join(tree, name));
  for (const name of [...revised, 'finale', 'renders']) fs.rmSync(path.join(tree, name), { recursive: true });
  await expectHold();
  expect(differences(right, at('disk-at-home/current'))).toEqual([]);

  // The backup is a month old, and worse than that.
  const [emptied, zeroed, cutOff, skipped] = [take(8), take(8), take(8), take(8)];
  const spoil = (name: string, spoilt: (data: Buffer) => Buffer) =>
    save(backup, name, spoilt(read(backup, name)), fs.statSync(path.join(backup, name)).mtimeMs / 1000);
  for (const name of emptied) spoil(name, () => Buffer.alloc(0));
  for (const name of zeroed) spoil(name, (data) => Buffer.alloc(data.length));
  for (const name of cutOff) spoil(name, (data) => data.subarray(0, data.length >> 1));
  for (const name of [...skipped, 'renders']) fs.rmSync(path.join(backup, name), { recursive: true });
  await must('cp', ['-a', '--remove-destination', `${backup}/.`, tree]);
  await expectHold();

  // Nobody notices for a week.
  const [edited, created] = [take(15), Array.from({ length: 10 }, (_, index) => `credits/card${index}.scn`)];
  for (const name of [...edited, ...created]) {
    const work = curves(roll, 60);
    for (const root of [tree, right]) save(root, name, work);
  }
  const [dropped] = take(1);
  for (const root of [tree, right]) fs.rmSync(path.join(root, dropped));
  save(tree, 'script.txt', script({ 35: 'A better ending.' }));
  save(right, 'script.txt', script({ 3: 'A better opening.', 35: 'A better ending.' }));
  const poster = roll.bytes(5000);
  for (const root of [tree, right]) save(root, 'poster.png', poster);
  await expectHold();

  // The disk comes into the building, to a machine that has never seen it.
  fs.renameSync(at('disk-at-home'), at('disk-in-studio'));
  const rescue = lifeboatAt(site(), 'rescue');
  await rescue.run('open', at('disk-in-studio'), '--ssh-config', sshConfig);
  const { bases } = (await rescue.json('bases', 'film')).body;
  expect(bases).toHaveLength(3);
  const base = bases.find(({ suggested }) => suggested).id;

  await must('cp', ['-a', tree, at('before-plan')]);
  const planned = await rescue.json('reconcile', 'film', '--base', base, '--plan', at('plan.csv'));
  expect(differences(at('before-plan'), tree)).toEqual([]);
  const rows = parse(fs.readFileSync(at('plan.csv')), { columns: true, bom: true });
  const pathsOf = (verdict: string) => rows.filter((row) => row.verdict === verdict).map((row) => row.path);
  const answers = {
    'script.txt': 'Merged',
    'poster.png': 'server',
    'cut/opening.scn': 'MIRROR',
    [dropped]: 'server',
  };
  const lost = [...revised, ...added, ...emptied, ...zeroed, ...cutOff, ...skipped];
  expect(pathsOf('review').sort()).toEqual(Object.keys(answers).sort());
  expect(pathsOf('restore').sort()).toEqual(lost.sort());
  expect(pathsOf('keep').sort()).toEqual([...edited, ...created].sort());
  expect(planned).toMatchObject({ code: 4, body: { counts: { restore: 82, keep: 25, review: 4 } } });

  // What needs nobody comes back at once, and the conflicts wait.
  expect((await rescue.run('reconcile', 'film', '--apply', at('plan.csv'), '--yes')).code).toBe(4);
  expect(differences(right, tree, { times: false })).toEqual(['cut: extra', 'script.txt: content']);

  // The answers come back from a European spreadsheet.
  const lines = rows.map((row) => [answers[row.path] ?? '', row.path, row.id].join(';'));
  write(at(), 'answers.csv', `\uFEFFWeek 12\r\nDecision;Path;ID\r\n${lines.join('\r\n')}\r\n`);
  await rescue.must('reconcile', 'film', '--apply', at('answers.csv'), '--yes');
  expect(differences(right, tree, { times: false })).toEqual([]);
  const redated = differences(right, tree).map((line) => line.replace(/: time$/, ''));
  expect(redated.filter((name) => lost.includes(name))).toEqual([]);

  // Even the work that a person chose to merge away can be had back.
  const [newest] = (await rescue.json('history', 'film')).body.replaced;
  await rescue.must('restore', 'film', at('undone'), '--at', newest.id);
  expect(String(read(at('undone'), 'script.txt'))).toBe(script({ 35: 'A better ending.' }));

  await rescue.must('sync', 'film', '--accept');
  expect(differences(tree, at('disk-in-studio/current'))).toEqual([]);
  await rescue.must('drill', 'film', '--full');
  expect((await rescue.json('status')).body.mirrors[0].verdict).toBe('fresh');
});
