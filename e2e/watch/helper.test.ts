// What the real helper reports, over a real sshd.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadMirror } from '../../electron/engine/mirror/mirror.ts';
import { watchSource } from '../../electron/engine/watch/source.ts';
import { DATA, END, frame, serveHelper } from '../remote/mock-helper.ts';
import { startMockServer } from '../remote/mock-server.ts';
import { useSite } from '../rig/mirror.ts';
import { bash } from '../rig/process.ts';
import { write } from '../rig/trees.ts';

const { site, addMirror } = useSite();
const PATIENTLY = { timeout: 60_000 };

/** 300 guarded files in `a`, `b` and `c`, and 100 each of scratch and excluded. */
async function watchTree(maxWatches?: number) {
  const { tree, home, name } = await addMirror({ excludes: ['left-out/'] });
  let size = 0;
  for (const folder of ['a', 'b/deep', 'c', 'renders', 'left-out'])
    for (let file = 0; file < 100; file++) write(tree, `${folder}/${file}`, 'x'.repeat(++size));
  const mirror = loadMirror(home, name);
  mirror.settings.scratch = ['renders/'];
  const stop = new AbortController();
  const reports = [];
  let settle;
  const report = (news, settler) => void (reports.push(news), (settle = settler));
  const ended = watchSource(mirror, { home, signal: stop.signal }, { report }, maxWatches).catch(
    (error) => error,
  );
  onTestFinished(async () => (stop.abort(), expect((await ended).code).toBe('cancelled')));
  const reaches = (state) => expect.poll(() => reports.at(-1), PATIENTLY).toMatchObject(state);
  await reaches({ files: 300, lostFiles: 0 });
  const run = (script) => bash(script, tree);
  return { tree, reports, reaches, run, settle: () => settle(reports.at(-1).round) };
}

describe.each([
  ['by inotify', undefined, null],
  ['with too few watches', 2, { cause: 'out-of-watches' }],
  ['by rescans alone', 0, { cause: 'out-of-watches' }],
])('%s', (_, maxWatches, rescan) => {
  test('ordinary work loses nothing', async () => {
    const { reports, reaches, run } = await watchTree(maxWatches);
    await reaches({ rescan });
    await run(`mkdir -p tmp .git/objects/ab; cd .git/objects/ab; touch $(seq -f %038.0f 60); cd -
      touch tmp/{1..200} a/.DS_Store; for f in a/{0..30}; do mv $f $f~; echo saved > $f; done
      mv b moved; mkdir new; mv c/{10..99} new/; rm c/0`);
    await reaches({ lostFiles: 1, missingFiles: 1 });
    await run(`rm -r tmp renders left-out a/*~ a/.DS_Store .git; echo edited >> new/10
      for f in a/{31..99}; do echo saved > draft; mv draft $f; done
      cp -a moved copied; rm -r moved; rm c/1`);
    await reaches({ lostFiles: 2, missingFiles: 2, files: 300, examples: ['c/0', 'c/1'] });
    expect(Math.max(...reports.map(({ lostFiles }) => lostFiles))).toBe(2);
  });

  test('it follows a moved folder, and counts what is moved out, deleted or gone with the root', async () => {
    const { tree, reaches, run } = await watchTree(maxWatches);
    await run('mkdir -p new/er; mv b new/er/; mv a ../outside');
    await reaches({ lostFiles: 100, lostBytes: 5050 });
    await run('rm new/er/b/deep/*');
    await reaches({ lostFiles: 200 });
    await run('mv ../outside back');
    await reaches({ lostFiles: 100 });
    fs.renameSync(tree, `${tree}-away`);
    await reaches({ lostFiles: 300, files: 300 });
    fs.renameSync(`${tree}-away`, tree);
    await reaches({ lostFiles: 100 });
  });
});

test('after a sync, losses start afresh and new files count, but not litter or git objects', async () => {
  const { reaches, run, settle } = await watchTree();
  await run('mkdir -p new objects/ab; touch new/{1..7} new/Thumbs.DB objects/ab/$(printf %038d 1); rm -r a');
  await reaches({ lostFiles: 100, files: 300 });
  settle();
  await reaches({ lostFiles: 0, files: 207 });
  await run('rm -r new objects');
  await reaches({ lostFiles: 7 });
});

test('what cannot be read is not lost', async () => {
  const { reports, reaches, run } = await watchTree(0);
  await run('chmod 0 b; chmod 400 c; rm a/0');
  await reaches({ lostFiles: 1 });
  expect(reports.at(-1).missingFiles).toBe(1);
});

test('it catches up after the queue of events overflows', async () => {
  const { tree, reaches } = await watchTree();
  const queue = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  const inode = `ino:${fs.statSync(tree).ino.toString(16)} `;
  const { stdout } = await bash(`grep -ls '^inotify.* ${inode}' /proc/[0-9]*/fdinfo/* || true`);
  const helper = Number(stdout.split('/')[2]);
  expect(fs.readFileSync(`/proc/${helper}/environ`, 'utf8')).toContain(site().at('server-home'));
  process.kill(helper, 'SIGSTOP');
  try {
    for (let event = 0; event <= queue; event++) fs.utimesSync(`${tree}/renders/${event % 2}`, event, event);
    fs.rmSync(`${tree}/b`, { recursive: true });
  } finally {
    process.kill(helper, 'SIGCONT');
  }
  await reaches({ lostFiles: 100, rescan: null });
});

test('changes to what is left out cost nothing, and neither does waiting', async () => {
  const { reports, run } = await watchTree();
  site().link.reset();
  await run('for i in 1 2 3 4 5; do echo $i > left-out/$i; sleep 1; done');
  expect(reports).toHaveLength(1);
  expect(site().link.total()).toBeLessThan(200);
});

test.each([
  ['is not JSON', frame(DATA, Buffer.from('{{'))],
  ['lacks its fields', frame(DATA, Buffer.from('{"lostFiles":-1}'))],
  ['is huge', frame(DATA, Buffer.alloc(1 << 20, ' '))],
  ['ends the watch', frame(END)],
])('a report that %s is refused', async (_, answer) => {
  const { home, name } = await addMirror();
  const mirror = loadMirror(home, name);
  const serve = (stream) => void serveHelper(stream, [], [], { watch: () => answer });
  mirror.registration.sshConfig = await startMockServer(site(), serve);
  const watching = watchSource(mirror, { home }, { report: () => expect.unreachable() });
  await expect(watching).rejects.toMatchObject({ code: 'protocol' });
});
