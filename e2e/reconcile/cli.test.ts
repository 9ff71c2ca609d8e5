import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { planReconcile, splitPlan } from '../../electron/engine/index.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { useSite } from '../rig/mirror.ts';
import { dice, differences, film, write } from '../rig/trees.ts';

const { addMirror } = useSite();
const lastLine = ({ stdout }: { stdout: string }) => stdout.trim().split('\n').at(-1).trim();

function answer(file: string, word: string) {
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(',review,,', `,review,${word},`));
}

test('each step of a recovery names the next, and exits 4 until every row is decided', async () => {
  const { cli, at, tree, sync, site, folder } = await addMirror();
  const [edited, ...scenes] = film(tree, dice('steps'), 60);
  await sync();
  for (const name of scenes.slice(2)) fs.rmSync(path.join(tree, name));
  write(tree, edited, 'new work');
  expect((await cli.run('sync', 'film')).code).toBe(3);
  const reconcile = (...args: string[]) => cli.run('reconcile', 'film', ...args);

  const planned = await reconcile('--plan', at('plan.csv'));
  expect([planned.code, lastLine(planned)]).toEqual([4, `lifeboat reconcile film --apply ${at('plan.csv')}`]);
  expect(planned.stdout).toContain('--base b1');
  expect(await reconcile('--apply', at('plan.csv'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--yes'),
  });
  const summary = await reconcile('--apply', at('plan.csv'), '--dry-run');
  expect(summary.stdout).toContain('restore 57 missing files');
  const goAhead = lastLine(summary).split(' ').slice(1);
  expect(goAhead).toContain('--as-shown');
  expect(await cli.json(...goAhead, '--yes')).toMatchObject({
    code: 4,
    body: { restored: 57, undecided: 1 },
  });

  // Another computer makes the plan again to apply a sheet, and finds what is done already.
  answer(at('plan.csv'), 'server');
  const other = lifeboatAt({ at }, 'other');
  await other.run('open', folder, '--ssh-config', site.sshConfig);
  expect(await other.run('reconcile', 'film', '--merge', at('plan.csv'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('plan again here'),
  });
  expect(await other.json('reconcile', 'film', '--apply', at('plan.csv'), '--dry-run')).toMatchObject({
    code: 0,
    body: { restored: 0, kept: 1, undecided: 0, skipped: [] },
  });

  expect(lastLine(await reconcile('--split', 'folder', '--into', at('sheets')))).toContain(
    `--merge ${at('sheets')}`,
  );
  const merged = await reconcile('--merge', at('sheets'), at('plan.csv'), '--into', at('all.csv'));
  expect([merged.code, lastLine(merged)]).toEqual([0, `lifeboat reconcile film --apply ${at('all.csv')}`]);
  const applied = await reconcile('--apply', at('all.csv'), '--yes');
  expect([applied.code, lastLine(applied)]).toEqual([0, 'lifeboat sync film --accept']);
  expect(applied.stdout, 'a sync shows what would be accepted').toContain('  lifeboat sync film\n');
  expect(fs.readFileSync(path.join(tree, edited), 'utf8')).toBe('new work');
});

test('a plan of a replacement server applies only there, and from any computer that plans the same', async () => {
  const { cli, at, tree, sync, site, folder } = await addMirror();
  write(tree, 'seq/scene', 'curves');
  await sync();
  fs.mkdirSync(at('new'));
  const server = ['--server', `studio:${at('new')}`];
  const planned = await cli.json('reconcile', 'film', '--plan', at('plan.csv'), ...server);
  expect(planned).toMatchObject({ code: 0, body: { counts: { agree: 0, restore: 1, keep: 0, review: 0 } } });
  const apply = ['reconcile', 'film', '--apply', at('plan.csv'), '--yes'];
  expect(await cli.json(...apply)).toMatchObject({ code: 1, body: { error: { code: 'bad-plan' } } });

  const other = lifeboatAt({ at }, 'other');
  await other.must('open', folder, '--ssh-config', site.sshConfig);
  await other.must('reconcile', 'film', '--plan', at('again.csv'), ...server);
  expect((await other.run(...apply, ...server)).stdout).toContain(
    `lifeboat set film source=studio:${at('new')}`,
  );
  expect(differences(tree, at('new'))).toEqual([]);
});

test('an apply does not exit 0 while rows wait in other sheets', async () => {
  const { cli, at, tree, sync, home } = await addMirror();
  for (const name of ['anchor', 'art/poster', 'story/script']) write(tree, name, name);
  await sync();
  for (const name of ['art', 'story']) fs.rmSync(path.join(tree, name), { recursive: true });
  await planReconcile('film', {}, { home });
  const { sheets } = splitPlan(home, 'film', { by: 'folder', folder: at('sheets') });
  const apply = (index: number) => cli.json('reconcile', 'film', '--apply', sheets[index].file, '--yes');
  expect(await apply(0)).toMatchObject({ code: 4, body: { restored: 1, undecided: 0, pending: 1 } });
  expect(await apply(1)).toMatchObject({ code: 0, body: { restored: 1, pending: 0 } });
});

test('an apply that is killed is finished by the same command', async () => {
  const { cli, at, tree, current, sync } = await addMirror();
  const roll = dice('killed');
  write(tree, 'anchor', 'stays');
  for (let index = 0; index < 20; index++) write(tree, `seq/${index}.exr`, roll.bytes(50_000));
  fs.chmodSync(path.join(tree, 'seq'), 0o775);
  fs.utimesSync(path.join(tree, 'seq'), 1e9, 1e9);
  await sync();
  fs.rmSync(path.join(tree, 'seq'), { recursive: true });
  await cli.must('reconcile', 'film', '--plan', at('plan.csv'));
  const apply = ['reconcile', 'film', '--apply', at('plan.csv'), '--yes'];
  const running = cli.start(...apply, '--limit', '200K');
  await expect
    .poll(() => fs.existsSync(path.join(tree, 'seq/0.exr')), { timeout: 30_000, interval: 10 })
    .toBe(true);
  running.child.kill('SIGKILL');
  await running.done;
  const { code, body } = await cli.json(...apply);
  expect([code, body.restored > 0, body.restored + body.alreadyDone]).toEqual([0, true, 20]);
  expect(differences(current, tree)).toEqual([]);
  expect(fs.statSync(path.join(tree, 'seq'))).toMatchObject({ mode: 0o40775, mtimeMs: 1e12 });
});

test('flags that do not go together are wrong usage', async () => {
  const { cli, at } = await addMirror();
  for (const args of [
    [],
    ['--plan', 'a', '--apply', 'b'],
    ['--apply', 'a', '--base', 's1'],
    ['--plan', at('no/plan.csv')],
  ])
    expect((await cli.run('reconcile', 'film', ...args)).code).toBe(2);
});
