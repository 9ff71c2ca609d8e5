import fs from 'node:fs';
import { type Lifeboat, lifeboatAt } from '../rig/lifeboat.ts';
import { openSite } from '../rig/site.ts';
import { type Dice, dice } from '../rig/trees.ts';
import { audit, EPISODES, work } from './episodes.ts';
import type { Host } from './host.ts';
import { type Stage, Trial } from './trial.ts';

export interface Plan {
  seed: string;
  openHost(lifeboat: Lifeboat): Promise<Host>;
  /** It stops after the episode in which it reaches this many. */
  syncs: number;
  /** Each mirror gets this share of the episodes. */
  mirrors: Trial['name'][];
  /** In place of rounds of them all. */
  episodes?: string[];
  onLine?(line: string): void;
  /** Between episodes, with nothing running. */
  atRest?(stage: Stage, syncs: number): Promise<void>;
}

const STORY_LINES = 60;
/** No episode takes nearly this long, so one that does has hung. */
const EPISODE_MS = 280_000;

function* rounds(roll: Dice) {
  for (;;) {
    const round = Object.entries(EPISODES).flatMap(([name, { often }]) => Array<string>(often).fill(name));
    while (round.length > 0) yield round.splice(roll.below(round.length), 1)[0];
  }
}

function bounded(work: Promise<unknown>) {
  let timer: NodeJS.Timeout;
  const hung = new Promise((_, reject) => (timer = setTimeout(reject, EPISODE_MS, new Error('It hung'))));
  return Promise.race([work, hung]).finally(() => clearTimeout(timer));
}

/** Resolves with a count of all that happened, or rejects with the first fault and what led up to it. */
export async function soak({ seed, openHost, syncs, mirrors, episodes, onLine, atRest }: Plan) {
  const site = await openSite();
  const lifeboat = lifeboatAt(site);
  lifeboat.options.env.TMPDIR = fs.mkdirSync(site.at('temp'), { recursive: true });
  const host = await openHost(lifeboat);
  const story: string[] = [];
  const counts: Record<string, number> = { syncs: 0 };
  const stage: Stage = {
    ...{ site, lifeboat, host },
    tell: (line) => (story.push(line), onLine?.(line)),
    count: (what, more = 1) => void (counts[what] = (counts[what] ?? 0) + more),
  };
  const trials = new Map<string, Trial>();

  try {
    for (const name of new Set(mirrors)) {
      const trial = new Trial(name, stage);
      await trial.open();
      trials.set(name, trial);
      work(trial, dice(`${seed} ${name}`), 40);
    }
    let number = 0;
    for (const episode of episodes ?? rounds(dice(seed))) {
      if (counts.syncs >= syncs) break;
      // Dice of its own, so that an episode is the same however the ones before it ended.
      const roll = dice(`${seed} ${++number}`);
      const trial = trials.get(roll.pick(mirrors)) as Trial;
      stage.tell(`== ${number}: ${episode}, over ${trial.name}`);
      await bounded(EPISODES[episode].play(trial, roll));
      await atRest?.(stage, counts.syncs);
    }
    for (const trial of trials.values()) {
      stage.tell(`== the end, over ${trial.name}`);
      await bounded(audit(trial));
      for (const { id } of trial.snapshots) await bounded(trial.checkRestore(id));
      stage.count('snapshots kept, and restored at the end', trial.snapshots.length);
    }
    return counts;
  } catch (cause) {
    const told = story.slice(-STORY_LINES).join('\n');
    throw new Error(`${told}\n\nSeed ${seed} failed. ${(cause as Error).message}`, { cause });
  } finally {
    await host.stop();
    for (const trial of trials.values()) trial.close();
    await site.close();
  }
}
