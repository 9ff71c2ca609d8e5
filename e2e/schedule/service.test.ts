// The real service against a real server, with short intervals.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../app/serving.ts';
import { rot } from '../history/past.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { LINKS } from '../rig/link.ts';
import { useSite, type TestMirror } from '../rig/mirror.ts';
import { put } from '../rig/scene.ts';
import { dice } from '../rig/trees.ts';
import { isDischarging } from '../../electron/service/schedule/battery.ts';

const { site, addMirror } = useSite();
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 120_000, interval: 100 });

async function serving({ cli }: TestMirror) {
  const service = await serve(cli);
  onTestFinished(async () => void (await service.stop()));
  async function call(name: string, input = {}) {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' } };
    const answer = await fetch(`${service.address}calls/${name}`, {
      ...request,
      body: JSON.stringify(input),
    });
    const { value, failure } = await answer.json();
    expect(failure).toBeUndefined();
    return value;
  }
  return { ...service, call, overview: () => call('overview') };
}

/** A scheduled sync that would take minutes. `underWay` waits until it holds the mirror. */
async function inSlowSync(everySeconds = 1) {
  const mirror = await addMirror({ everySeconds: 1 });
  put(mirror.tree, 'plate.exr', dice(1).bytes(4 << 20));
  site().link.shape = { ...LINKS.isdn, rtt: 0 };
  onTestFinished(() => void (site().link.shape = LINKS.open));
  if (everySeconds !== 1) {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3 * everySeconds * 1000 });
    await mirror.configure((settings) => (settings.everySeconds = everySeconds));
    await mirror.sync({}, { signal: AbortSignal.abort() }).catch(() => undefined);
    vi.useRealTimers();
  }
  const service = await serving(mirror);
  const underWay = () =>
    until(async () => {
      const job = (await service.overview()).jobs.find(({ scheduled }) => scheduled);
      expect(job?.progress?.wireBytes).toBeGreaterThan(0);
      return job;
    });
  return { mirror, service, underWay };
}

test('it syncs by itself, retries through an outage, and lets a hold lift', async () => {
  const mirror = await addMirror({ everySeconds: 1 });
  for (let number = 0; number < 20; number++) put(mirror.tree, `shots/${number}`, `shot ${number}`);
  const { overview } = await serving(mirror);
  await until(() => expect(mirror.status()).toMatchObject({ verdict: 'fresh', files: 20 }));

  fs.renameSync(mirror.tree, mirror.at('away'));
  await until(async () => {
    const { retry } = (await overview()).outlooks.film;
    expect(retry?.failure.code).toBe('source-missing');
    expect(retry.attempt).toBeGreaterThan(1);
  });
  fs.mkdirSync(mirror.tree);
  await until(() => expect(mirror.status().verdict).toBe('held'));
  fs.renameSync(mirror.at('away'), mirror.tree);
  await until(() => expect(mirror.status().verdict).toBe('fresh'));
  expect((await overview()).outlooks.film.retry).toBeNull();
});

test.skipIf(isDischarging())('it finds rot by itself', async () => {
  const mirror = await addMirror({ everySeconds: 2 });
  put(mirror.tree, 'shot', 'good');
  await mirror.sync();
  rot(path.join(mirror.current, 'shot'));
  await serving(mirror);
  await until(() =>
    expect(mirror.status()).toMatchObject({
      verdict: 'damaged',
      lastVerify: { problems: [{ path: 'shot' }] },
    }),
  );
});

test('a scheduled sync gives way to the command line and to the window, and that is no failure', async () => {
  const { mirror, service, underWay } = await inSlowSync();
  for (const command of [
    ['set', 'film', 'stale-after=3d'],
    ['verify', 'film'],
  ]) {
    await underWay();
    await mirror.cli.must(...command);
  }
  await underWay();
  const { id } = await service.call('startVerify', { name: 'film' });
  await until(async () =>
    expect((await service.overview()).jobs.find((job) => job.id === id).state).toBe('done'),
  );
  await underWay();
  expect(mirror.status().lastSync).toBeNull();

  const sync = mirror.cli.start('sync', 'film');
  await until(async () =>
    expect((await service.overview()).jobs).toContainEqual(expect.objectContaining({ commandLine: true })),
  );
  site().link.shape = LINKS.open;
  expect((await sync.done).code).toBe(0);
  expect(mirror.differences()).toEqual([]);
});

test('a sync cut short by a restart is still due, and one that its owner cancels waits its turn', async () => {
  const { mirror, service, underWay } = await inSlowSync(3600);
  await underWay();
  await service.stop();
  const again = await serving(mirror);
  const job = await until(async () => {
    const [running] = (await again.overview()).jobs;
    expect(running).toMatchObject({ scheduled: true, state: 'running' });
    return running;
  });
  await again.call('cancelJob', { jobId: job.id });
  await until(async () => {
    const { nextRunAt, retry } = (await again.overview()).outlooks.film;
    expect(Date.parse(nextRunAt) - Date.now()).toBeGreaterThan(25 * 60_000);
    expect(retry).toBeNull();
  });
});

test('a host that is not known is tried once, and a restart does not try it again', async () => {
  const mirror = await addMirror({ everySeconds: 1 });
  const forgetful = `UserKnownHostsFile /dev/null\n${fs.readFileSync(site().sshConfig, 'utf8')}`;
  fs.writeFileSync(mirror.at('ssh_config'), forgetful);
  await mirror.configure((settings) => (settings.sshConfig = mirror.at('ssh_config')));
  const first = await serving(mirror);
  await until(() => expect(mirror.status().lastSync?.error.code).toBe('host-key-unknown'));
  await first.stop();
  const { nextRunAt, retry } = (await (await serving(mirror)).overview()).outlooks.film;
  expect(retry.attempt).toBe(1);
  expect(Date.parse(nextRunAt) - Date.now()).toBeGreaterThan(5 * 3_600_000);
});

test('add takes a schedule, and a mirror opened on another machine has none until it is given one', async () => {
  const { cli, tree, at } = await addMirror();
  const add = (every: string) =>
    cli.run(
      'add',
      'other',
      `studio:${tree}`,
      at('other'),
      '--ssh-config',
      site().sshConfig,
      '--every',
      every,
    );
  expect((await add('soon')).code).toBe(2);
  expect((await add('30m')).code).toBe(0);
  expect((await cli.run('set', 'other', 'webhook=ftp://127.0.0.1/')).code).toBe(2);
  const elsewhere = lifeboatAt({ at }, 'elsewhere');
  const everyAfterOpening = async (machine) => {
    await machine.must('open', at('other'));
    return (await machine.json('set', 'other')).body.settings.everySeconds;
  };
  expect([await everyAfterOpening(cli), await everyAfterOpening(elsewhere)]).toEqual([1800, null]);
  await elsewhere.must('set', 'other', 'every=1d');
  expect(await everyAfterOpening(elsewhere)).toBe(86_400);
});
