// Lifeboat alone on large trees, with the peak memory of both ends.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { must } from '../rig/process.ts';
import { lifeboatRunner } from './runners.ts';
import type { Scene } from './scenes.ts';
import { isSkipped, onStage, type Stage, type Trial } from './stage.ts';

const HELPER_EXIT_MS = 30_000;

/** GNU time makes its file at once, and writes the peak resident kibibytes when its program ends. */
const timeFlags = (file: string) => ['-q', '-f', '%M', '-o', file];

/** The highest of the peaks in `folder`, in bytes, once all have been written. Empties the folder. */
async function takePeak(folder: string) {
  const files = fs.readdirSync(folder).map((name) => path.join(folder, name));
  if (files.length === 0) throw new Error(`No memory figure was left in ${folder}`);
  const deadline = performance.now() + HELPER_EXIT_MS;
  while (files.some((file) => fs.statSync(file).size === 0)) {
    if (performance.now() > deadline) throw new Error('The helper outlived its sync');
    await sleep(20);
  }
  const peak = Math.max(...files.map((file) => Number(fs.readFileSync(file, 'utf8')) * 1024));
  for (const file of files) fs.rmSync(file);
  return peak;
}

/** A first copy and then `workloads`, with no relay. Records `SUBJECT/first-copy` and `SUBJECT/WORKLOAD`. */
export async function weigh(trial: Trial, scene: Scene, subject: string, workloads: string[]) {
  const [client, helper] = ['client-', 'helper-'].map((end) => fs.mkdtempSync(path.join(os.tmpdir(), end)));
  const timed = `exec env time ${timeFlags('"$0/$$"').join(' ')} sh -c "$SSH_ORIGINAL_COMMAND"`;

  async function play({ site, change, measure }: Stage) {
    const lifeboat = lifeboatRunner(site, 'studio-lan', { addFlags: ['--transport', 'helper'] });
    await lifeboat.prepare();
    await takePeak(helper);
    const { entry, options } = lifeboat.cli;
    const command = [
      ...timeFlags(path.join(client, 'peak')),
      process.execPath,
      entry,
      'sync',
      lifeboat.mirror,
    ];
    const sync = async () => ({
      seconds: (await must('time', command, options)).seconds,
      clientPeak: await takePeak(client),
      helperPeak: await takePeak(helper),
    });
    trial.record(`${subject}/first-copy`, 'lifeboat', await measure(lifeboat, sync));
    for (const workload of workloads) {
      if (isSkipped(trial, workload, 'lifeboat')) break;
      await change(workload);
      trial.record(`${subject}/${workload}`, 'lifeboat', await measure(lifeboat, sync));
    }
  }

  try {
    await onStage(scene, trial, play, { sshd: [`ForceCommand sh -c '${timed}' '${helper}'`] });
  } finally {
    for (const folder of [client, helper]) fs.rmSync(folder, { recursive: true });
  }
}
