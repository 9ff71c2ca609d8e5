// The way back: from a mirror to a server.
import fs from 'node:fs';
import path from 'node:path';
import { LINKS } from '../rig/link.ts';
import { must } from '../rig/process.ts';
import type { Site } from '../rig/site.ts';
import { filesIn } from './races.ts';
import { type Host, lifeboatRunner, type Runner } from './runners.ts';
import type { Scene } from './scenes.ts';
import { onStage, type Stage, type Trial } from './stage.ts';

const SURVIVING_SHARE = 0.1;

async function mirrored({ site, settle }: Stage) {
  const lifeboat = lifeboatRunner(site, 'studio-lan');
  await lifeboat.prepare();
  await settle();
  await lifeboat.fill();
  return lifeboat;
}

/** Each sends the mirror to a server folder of its own, which is its `copy`. rsync compresses only on a slow link. */
function restorers(
  trial: Trial,
  site: Site,
  host: Host,
  mirror: ReturnType<typeof lifeboatRunner>,
  flags: string[] = [],
): Runner[] {
  const rsyncFlags = [host === 'studio' ? '-az' : '-a', '-e', `ssh -F ${site.sshConfig}`];
  const senders = {
    lifeboat: (to: string) => mirror.cli.must('restore', mirror.mirror, to, ...flags),
    ...(trial.peers.includes('rsync') && {
      rsync: (to: string) => must('rsync', [...rsyncFlags, `${mirror.copy}/`, to]),
    }),
  };
  return Object.entries(senders).map(([name, send]) => {
    const copy = site.at(`server-${name}`);
    return {
      name,
      copy,
      fill: () => must('cp', ['-a', site.tree, copy]),
      sync: () => send(`${host}:${copy}`),
    };
  });
}

/** The wipe stopped nine tenths of the way through. Lifeboat's time includes its flush, its proof and its report. */
export function raceRefill(trial: Trial, scene: Scene) {
  return onStage(scene, trial, async (stage) => {
    const { site, measure } = stage;
    const mirror = await mirrored(stage);
    const files = filesIn(site.tree).sort();
    const survivors = files.slice(-Math.round(SURVIVING_SHARE * files.length));
    fs.writeFileSync(
      site.at('survivors'),
      survivors.map((file) => path.relative(site.tree, file)).join('\n'),
    );
    for (const runner of restorers(trial, site, 'studio-lan', mirror)) {
      // Deleting the rest instead would slow whoever went next: ext4 avoids inodes that have just been freed.
      await must('rsync', ['-a', `--files-from=${site.at('survivors')}`, site.tree, runner.copy]);
      await must('sh', ['-c', 'find "$0" -type f -exec cat {} + > /dev/null', mirror.copy]);
      trial.record('open/refill', runner.name, await measure(runner));
    }
  });
}

/** The server has the version before `big-edit`. Lifeboat's bytes include saving that version in the mirror. */
export function raceUpwardDelta(trial: Trial, scene: Scene) {
  return onStage(scene, trial, async (stage) => {
    const { site, change, measure } = stage;
    const runners = restorers(trial, site, 'studio', lifeboatRunner(site, 'studio-lan'), [
      '--overwrite',
      '--yes',
    ]);
    for (const runner of runners) await runner.fill();
    await change('big-edit');
    await mirrored(stage);
    site.link.shape = LINKS.dsl;
    for (const runner of runners) trial.record('dsl/upward', runner.name, await measure(runner));
  });
}

/** The server was put back from a backup, so every file has to be hashed, and a day's work was done on it. */
export function planReconcile(trial: Trial, scene: Scene) {
  return onStage(scene, trial, async (stage) => {
    const { site, change, settle } = stage;
    const { cli, mirror } = await mirrored(stage);
    fs.renameSync(site.tree, site.at('base'));
    await must('cp', ['-a', site.at('base'), site.tree]);
    await change('workday');
    await must('sync', ['-f', site.tree]);
    await settle();
    const flags = ['--base', site.at('base'), '--plan', site.at('plan.csv'), '--json'];
    const { code, seconds, stdout, stderr } = await cli.run('reconcile', mirror, ...flags);
    // 200 edits and 20 new files are kept, and the 20 deletions need a person.
    const { counts } = JSON.parse(stdout || '{}');
    if (code !== 4 || counts?.keep !== 220 || counts.review !== 20 || counts.restore !== 0)
      throw new Error(`The plan is wrong (exit code ${code}): ${JSON.stringify(counts)} ${stderr}`);
    trial.record('open/reconcile', 'lifeboat', { seconds, bytes: 0 });
  });
}
