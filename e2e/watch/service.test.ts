// Both watches, through the real service.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../app/serving.ts';
import { addMirrorOn } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { openSite, type SiteOptions } from '../rig/site.ts';
import { dice, film, write } from '../rig/trees.ts';

const PATIENTLY = { timeout: 120_000 };

/** A synced mirror of 400 files with no schedule, so that only the watch asks for syncs. */
async function begin(liveWatch: boolean, options?: SiteOptions) {
  const site = await openSite(options);
  onTestFinished(() => site.close());
  const mirror = await addMirrorOn(site, { everySeconds: null });
  const names = film(mirror.tree, dice('watch'), 400);
  await mirror.sync();
  await mirror.configure((configuration) => void (configuration.liveWatch = liveWatch));
  async function start() {
    const serving = await serve(mirror.cli);
    onTestFinished(async () => expect((await serving.stop()).stderr).not.toMatch(/Error/));
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
    const state = async () =>
      (await (await fetch(`${serving.address}calls/overview`, request)).json()).value.watches.film;
    return { state, reaches: (part) => expect.poll(state, PATIENTLY).toMatchObject(part) };
  }
  return { site, mirror, names, start };
}

test('edits arrive, those made during a gap too, and the watch follows its settings', async () => {
  const { site, mirror, start } = await begin(true);
  const arrives = (name) =>
    expect.poll(() => fs.existsSync(`${mirror.current}/${name}`), PATIENTLY).toBe(true);
  write(mirror.tree, 'before', 'the service started');
  const { state, reaches } = await start();
  await arrives('before');
  write(mirror.tree, 'new/folder/during', 'the watch');
  await arrives('new/folder/during');
  await expect.poll(() => mirror.differences(), PATIENTLY).toEqual([]);

  site.link.cut();
  write(mirror.tree, 'gap', 'while the link was cut');
  await reaches({ live: { state: 'down', failure: { code: 'connection-lost' } } });
  await arrives('gap');
  await reaches({ live: { state: 'notified' }, alarm: null, localEdits: null });

  await mirror.cli.must('pause', 'film');
  await reaches({ live: null });
  await mirror.cli.must('resume', 'film');
  await reaches({ live: { state: 'notified' } });
  fs.rmSync(`${mirror.home}/mirrors/film.json`);
  await expect.poll(state, PATIENTLY).toBeUndefined();
  const helpers = `grep -lsF '${site.at('server-home')}' /proc/[0-9]*/environ || true`;
  await expect.poll(async () => (await bash(helpers)).stdout, PATIENTLY).toBe('');
});

test('a wipe raises the alarm while it goes on, and is then held whole', async () => {
  const { mirror, names, start } = await begin(true);
  const first = mirror.status().lastSync.at;
  const { state, reaches } = await start();
  await expect.poll(() => mirror.status().lastSync.at, PATIENTLY).not.toBe(first);
  let deleted = 0;
  while (!(await state()).alarm) {
    fs.rmSync(`${mirror.tree}/${names[deleted++]}`);
    await sleep(150);
  }
  expect(deleted).toBeGreaterThanOrEqual(50);
  await expect.poll(() => mirror.status().verdict, PATIENTLY).toBe('held');
  await reaches({ alarm: null });
  expect(mirror.status()).toMatchObject({ files: 400, hold: { findings: [{ files: deleted }] } });
});

test('a refused sign-in is tried once, and again only after a sync has got in', async () => {
  const { site, mirror, start } = await begin(true);
  fs.renameSync(site.at('user_key.pub'), site.at('away'));
  const { state, reaches } = await start();
  await reaches({ live: { state: 'down', failure: { code: 'sign-in-needed' } } });
  expect((await state()).live.retryAt).toBeUndefined();
  site.link.reset();
  // Longer than the first two retries would wait.
  await sleep(7000);
  expect(site.link.total()).toBeLessThan(200);
  fs.renameSync(site.at('away'), site.at('user_key.pub'));
  await mirror.cli.must('sync', 'film');
  await reaches({ live: { state: 'notified' } });
});

test('over SFTP alone it says that it needs the helper', async () => {
  const { reaches } = await (await begin(true, { sftpOnly: true })).start();
  await reaches({
    live: { state: 'down', failure: { message: expect.stringMatching(/needs Lifeboat's helper/) } },
  });
});

test('edits by hand are told from commits and litter, until a sync or a repair sets them aside', async () => {
  const { mirror, names, start } = await begin(false);
  const { state, reaches } = await start();
  await reaches({ live: null, localWatch: { complete: true } });
  const seen = new Set();
  let looking = true;
  const looks = (async () => {
    for (; looking; await sleep(20))
      for (const path of (await state()).localEdits?.examples ?? []) seen.add(path);
  })();

  await bash(
    `mv seq0/shot1 seq0/renamed; rm ${names[0]}; echo more >> ${names[1]}; mkdir new; echo a > new/file`,
    mirror.tree,
  );
  await mirror.cli.must('sync', 'film');
  await bash(
    `touch .DS_Store seq0/Thumbs.db ${names[2]}; echo mine >> new/file; rm ${names[3]}; echo mine > notes`,
    mirror.current,
  );
  const edited = ['new/file', 'notes', names[3]];
  await reaches({ localEdits: { count: 3, examples: edited } });
  await mirror.cli.must('sync', 'film');
  await reaches({ localEdits: null });

  fs.writeFileSync(`${mirror.current}/new/file`, 'b\n');
  await reaches({ localEdits: { count: 1 } });
  await mirror.cli.run('verify', 'film', '--repair');
  await reaches({ localEdits: null });
  looking = false;
  await looks;
  expect([...seen].sort()).toEqual(edited);
});

test('a folder that goes away is let go and not made again, and is watched when it returns', async () => {
  const { mirror, start } = await begin(false);
  const { state, reaches } = await start();
  await reaches({ localWatch: { complete: true } });
  fs.renameSync(mirror.folder, mirror.at('unplugged'));
  await expect.poll(state, PATIENTLY).toBeUndefined();
  expect(fs.existsSync(mirror.folder)).toBe(false);
  fs.renameSync(mirror.at('unplugged'), mirror.folder);
  await reaches({ localWatch: { complete: true }, localEdits: null });

  fs.rmSync(mirror.current, { recursive: true });
  await reaches({ localEdits: { examples: ['seq0'] } });
  await mirror.cli.must('sync', 'film');
  await reaches({ localWatch: { folders: 22 }, localEdits: null });
  write(mirror.current, 'seq0/mine', '');
  await reaches({ localEdits: { examples: ['seq0/mine'] } });
});
