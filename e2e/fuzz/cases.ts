// Runs each target's cases, and tells supervise.mjs of them in lines of JSON.
import assert from 'node:assert';
import fs from 'node:fs';
import os from 'node:os';
import { Mutator } from './mutator.ts';
import { ACCEPTED, refusalOf } from './oracle.ts';
import * as programs from './targets/programs.ts';
import * as server from './targets/server.ts';
import * as ssh from './targets/ssh.ts';
import * as stored from './targets/stored.ts';
import * as texts from './targets/texts.ts';

export interface Target<Sample = unknown> {
  quick: number;
  long: number;
  /** Captures valid input from the product, using `folder` as it likes. */
  samples(folder: string): Sample[] | Promise<Sample[]>;
  /** Throws at a fault. A `LifeboatError`, or the words that it returns, are a refusal. */
  run(sample: Sample, mutate: Mutator, folder: string): unknown;
}

interface Plan {
  seed: string;
  length: 'quick' | 'long';
  targets?: string[];
  cases?: number;
  /** The one case to replay. */
  only?: number;
}

const TARGETS: Record<string, Target> = { ...server, ...programs, ...texts, ...stored, ...ssh };

const tell = (message: object) =>
  new Promise((told) => process.stdout.write(`${JSON.stringify(message)}\n`, told));
/** Without what differs from case to case. */
const kindOf = (words: string) =>
  words
    .split('\n')[0]
    .replace(/"[^]*"|'[^]*'|\/tmp\S*|\/\^.*/g, '_')
    .replace(/\d+/g, '0')
    .slice(0, 110);

async function runTarget(name: string, { seed, length, cases, only }: Plan) {
  const target = TARGETS[name] ?? assert.fail(`The targets are ${Object.keys(TARGETS).join(', ')}.`);
  const folder = `/tmp/fuzz/${name}`;
  fs.mkdirSync(folder);
  await tell({ begins: `the samples of ${name}` });
  const samples = await target.samples(folder);
  const indexes = only === undefined ? [...Array(cases ?? target[length]).keys()] : [only];
  const [outcomes, faults, began] = [{}, {}, Date.now()];
  let slowest = { index: 0, ms: 0, mutations: [] };

  for (const index of indexes) {
    await tell({ begins: `${name} --seed ${seed} --only ${index}` });
    // Each sample first goes through as it is.
    const mutate = new Mutator(`${seed} ${name} ${index}`, index < samples.length);
    const start = Date.now();
    const escaped = new Promise((_, reject) => process.on('uncaughtException', reject));
    try {
      const running = (async () => target.run(samples[index % samples.length], mutate, folder))();
      const outcome = kindOf((await Promise.race([running.catch(refusalOf), escaped])) ?? ACCEPTED);
      if (mutate.isIdle) assert.equal(outcome, ACCEPTED, `valid input was refused: ${outcome}`);
      outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    } catch (error) {
      const stack = String(error?.stack ?? error).slice(0, 1200);
      const place = /^ +at (\S+)/m.exec(stack)?.[1];
      (faults[`${kindOf(stack)} ${place}`] ??= { index, times: 0, mutations: mutate.log, error: stack })
        .times++;
    }
    process.removeAllListeners('uncaughtException');
    if (Date.now() - start > slowest.ms) slowest = { index, ms: Date.now() - start, mutations: mutate.log };
  }
  const seconds = Math.round((Date.now() - began) / 100) / 10;
  return { target: name, cases: indexes.length, outcomes, faults: Object.values(faults), seconds, slowest };
}

export async function runCases(plan: Plan) {
  fs.mkdirSync(os.homedir(), { recursive: true });
  for (const name of plan.targets?.length ? plan.targets : Object.keys(TARGETS))
    await tell({ result: await runTarget(name, plan) });
}
