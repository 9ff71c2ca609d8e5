// Lifeboat beside its peers.
import fs from 'node:fs';
import path from 'node:path';
import { LINKS } from '../rig/link.ts';
import { must } from '../rig/process.ts';
import { lifeboatRunner, peerRunner, type Runner } from './runners.ts';
import type { Scene } from './scenes.ts';
import { isSkipped, onStage, type Trial } from './stage.ts';

type LinkName = keyof typeof LINKS;

export const filesIn = (root: string) =>
  fs
    .readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

/** Every tool starts with a full copy, and follows each workload in turn. Records `LINK/WORKLOAD`. */
export function raceUpdates(trial: Trial, scene: Scene, link: LinkName, workloads: string[]) {
  return onStage(scene, trial, async ({ site, change, settle, measure }) => {
    let runners: Runner[] = [
      lifeboatRunner(site, 'studio'),
      ...trial.peers.map((peer) => peerRunner(site, 'studio', peer)),
    ];
    await settle();
    for (const runner of runners) {
      await runner.prepare?.();
      await runner.fill();
    }
    site.link.shape = LINKS[link];
    for (const workload of workloads) {
      // A copy that missed one workload would have more to do in the next, so it stays out.
      runners = runners.filter(({ name }) => !isSkipped(trial, workload, name));
      await change(workload);
      for (const runner of runners) trial.record(`${link}/${workload}`, runner.name, await measure(runner));
    }
  });
}

/** Only plain rsync runs beside it, as the targets name no other. The open link bypasses the relay. */
export function raceFirstCopy(trial: Trial, scene: Scene, link: LinkName, subject: string) {
  return onStage(scene, trial, async ({ site, measure }) => {
    const host = link === 'open' ? 'studio-lan' : 'studio';
    const lifeboat = lifeboatRunner(site, host);
    await lifeboat.prepare();
    site.link.shape = LINKS[link];
    const peers = trial.peers.includes('rsync') ? [peerRunner(site, host, 'rsync')] : [];
    for (const runner of [lifeboat, ...peers]) {
      await must('sh', ['-c', 'find "$0" -type f -exec cat {} + > /dev/null', site.tree]);
      trial.record(subject, runner.name, await measure(runner));
    }
  });
}

/** Both read the same files, which the sync has just left in the page cache. */
export function raceVerify(trial: Trial, scene: Scene) {
  return onStage(scene, trial, async ({ site, settle, measure }) => {
    const lifeboat = lifeboatRunner(site, 'studio-lan');
    await lifeboat.prepare();
    await settle();
    await lifeboat.fill();
    const verify = () => lifeboat.cli.must('verify', lifeboat.mirror);
    const sum = () => must('sha256sum', filesIn(lifeboat.copy));
    trial.record('verify', 'lifeboat', await measure(lifeboat, verify));
    trial.record('verify', 'sha256sum', await measure(lifeboat, sum));
  });
}
