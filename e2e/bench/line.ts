// Lifeboat alone, on a line that is bare, shared or dropping.
import fs from 'node:fs';
import { LINKS } from '../rig/link.ts';
import { must } from '../rig/process.ts';
import { differences } from '../rig/trees.ts';
import { filesIn } from './races.ts';
import { lifeboatRunner } from './runners.ts';
import { oneFile, type Scene } from './scenes.ts';
import { onStage, type Stage, type Trial } from './stage.ts';

/** In bytes a second. */
export const LIMIT = 500 * 1024;
/** More than signing in and listing one file take: until then the line mostly waits. */
const SIGN_IN_BYTES = 16_384;

/** A first copy on `dsl`, from a server that runs no commands. */
export function copyBySftp(trial: Trial, scene: Scene, subject: string) {
  async function play({ site, measure }: Stage) {
    const lifeboat = lifeboatRunner(site, 'studio', { addFlags: ['--transport', 'sftp'] });
    await lifeboat.prepare();
    site.link.shape = LINKS.dsl;
    const sample = await measure(lifeboat);
    const files = filesIn(site.tree);
    const content = files.reduce((sum, file) => sum + fs.statSync(file).size, 0);
    trial.record(subject, 'lifeboat', { ...sample, files: files.length, rate: content / sample.seconds });
  }
  return onStage(scene, trial, play, { sftpOnly: true });
}

/** Counts `add --seed` and the first sync together, given an exact copy. */
export function adoptSeed(trial: Trial, scene: Scene) {
  return onStage(scene, trial, async ({ site, measure }) => {
    const seed = site.at('seed');
    await must('cp', ['-a', site.tree, seed]);
    const lifeboat = lifeboatRunner(site, 'studio', { addFlags: ['--seed', seed] });
    site.link.shape = LINKS.dsl;
    const sample = await measure(lifeboat, async () => ({
      seconds: (await lifeboat.prepare()).seconds + (await lifeboat.sync()).seconds,
    }));
    const [harm] = differences(site.tree, seed);
    if (harm) throw new Error(`Seeding changed the seed: ${harm}`);
    trial.record('seed', 'lifeboat', sample);
  });
}

/** The rate at the relay, from after the sign-in until the file's size has crossed, on a line with no other limit. */
export function holdLimit(trial: Trial, seconds: number) {
  const size = Math.floor(LIMIT * seconds);
  return onStage(oneFile(size), trial, async ({ site, measure }) => {
    const lifeboat = lifeboatRunner(site, 'studio');
    await lifeboat.prepare();
    const sample = await measure(lifeboat, async () => {
      const marks: { bytes: number; at: number }[] = [];
      for (const bytes of [SIGN_IN_BYTES, size])
        site.link.after(bytes, () => marks.push({ bytes: site.link.total(), at: performance.now() }));
      const outcome = await lifeboat.cli.must('sync', lifeboat.mirror, '--limit', String(LIMIT));
      const [first, last] = marks;
      return { ...outcome, rate: ((last.bytes - first.bytes) * 1000) / (last.at - first.at) };
    });
    trial.record('limit', 'lifeboat', sample);
  });
}

/** Three first copies on `dsl`: one undisturbed, one whose link is cut half way, and one killed half way. */
export function resume(trial: Trial, scene: Scene, subject: string) {
  return onStage(scene, trial, async ({ site, measure }) => {
    const [whole, ...disturbed] = ['whole', 'cut', 'kill'].map((mirror) =>
      lifeboatRunner(site, 'studio', { mirror }),
    );
    for (const lifeboat of [whole, ...disturbed]) await lifeboat.prepare();
    site.link.shape = LINKS.dsl;
    const undisturbed = await measure(whole);
    trial.record(`${subject}/whole`, 'lifeboat', undisturbed);

    for (const lifeboat of disturbed) {
      const fault = lifeboat.mirror;
      const sample = await measure(lifeboat, async () => {
        const { child, done } = lifeboat.cli.start('sync', lifeboat.mirror);
        let struck = false;
        site.link.after(undisturbed.bytes / 2, () => {
          struck = true;
          if (fault === 'cut') site.link.cut();
          else child.kill('SIGKILL');
        });
        const first = await done;
        if (!struck) throw new Error(`The sync ended before the ${fault}: ${first.stderr}`);
        return first.code === 0 ? first : { seconds: first.seconds + (await lifeboat.sync()).seconds };
      });
      trial.record(`${subject}/${fault}`, 'lifeboat', sample);
    }
  });
}
