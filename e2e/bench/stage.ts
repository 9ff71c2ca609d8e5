import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { must } from '../rig/process.ts';
import { openSite, type Site, type SiteOptions } from '../rig/site.ts';
import { dice, differences } from '../rig/trees.ts';
import type { Sample } from './results.ts';
import type { Peer, Runner } from './runners.ts';
import type { Scene } from './scenes.ts';

/** rsync misses an edit of the same size made within the second of the last one. */
const SETTLE_MS = 2100;
/** Past this, the helper trusts a change time. */
const HELPER_SETTLE_MS = 150;

/** What a run was asked for, and where its figures go. */
export interface Trial {
  scale: number;
  seed: string;
  peers: Peer[];
  /** `WORKLOAD` or `WORKLOAD:RUNNER`. */
  skip: string[];
  /** Only Lifeboat's bytes matter, so the waits that keep a race fair are left out. */
  countOnly?: boolean;
  record(subject: string, runner: string, sample: Sample): void;
}

export interface Stage {
  site: Site;
  /** Makes a workload's changes to the source. */
  change(workload: string): Promise<void>;
  /** Waits until the last change is old enough for every tool to trust its dates. */
  settle(): Promise<void>;
  /** Times and counts `action`, then compares the runner's copy with the source. A difference throws. */
  measure(runner: Runner, action?: () => Promise<Partial<Sample> & { seconds: number }>): Promise<Sample>;
}

/** Or whoever goes first would pay to fill the system's caches for the others. Reads no file over 1 GiB. */
function warm(...folders: string[]) {
  const script = 'find "$@" -type f -size +1M -size -1025M -exec cat {} + > /dev/null';
  return must('sh', ['-c', script, 'warm', ...folders.filter((folder) => fs.existsSync(folder))]);
}

/** Runs `play` against a server of its own that holds `scene`. */
export async function onStage(
  scene: Scene,
  trial: Trial,
  play: (stage: Stage) => Promise<void>,
  options?: SiteOptions,
) {
  const site = await openSite(options);
  try {
    const workloads = await scene(site.tree, dice(trial.seed));
    const settleMs = trial.countOnly ? HELPER_SETTLE_MS : SETTLE_MS;
    let changedAt = performance.now();

    const change: Stage['change'] = async (workload) => {
      await workloads[workload]();
      if (workload !== 'idle') changedAt = performance.now();
    };
    const settle = () => sleep(Math.max(0, changedAt + settleMs - performance.now()));
    const measure: Stage['measure'] = async (runner, action = runner.sync) => {
      // Or a tool that flushes would pay for what the others left unwritten.
      if (!trial.countOnly) await must('sync', ['-f', site.tree]);
      if (!trial.countOnly) await warm(site.tree, runner.copy);
      await settle();
      site.link.reset();
      const { seconds, rate, clientPeak, helperPeak } = await action();
      const sample = { seconds, bytes: site.link.total(), rate, clientPeak, helperPeak };
      const wrong = differences(site.tree, runner.copy);
      if (wrong.length > 0)
        throw new Error(`${runner.name}'s copy differs in ${wrong.length} ways, such as ${wrong[0]}`);
      return sample;
    };
    await play({ site, change, settle, measure });
  } finally {
    await site.close();
  }
}

export const isSkipped = ({ skip }: Trial, workload: string, runner: string) =>
  skip.includes(workload) || skip.includes(`${workload}:${runner}`);
