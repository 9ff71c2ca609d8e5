import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { run } from '../rig/process.ts';
import { chart } from './chart.ts';
import { CHART_FILE, HELP, type Options, readOptions } from './options.ts';
import { PARTS } from './parts.ts';
import { type Measurement, readResults, type Sample, saveResults, withSample } from './results.ts';
import { showFigure, tables } from './tables.ts';
import { judge } from './targets.ts';

/** For what does not scale, and what Lifeboat keeps free. */
const SPARE_GIGABYTES = 6;

const isOfTrial = (one: Measurement, { scale, seed }: Options) => one.scale === scale && one.seed === seed;

function checkRoom({ parts, scale }: Options) {
  const { bavail, bsize } = fs.statfsSync(os.tmpdir());
  const free = (bavail * bsize) / 1e9;
  for (const part of parts) {
    const needed = PARTS[part].gigabytes * scale + SPARE_GIGABYTES;
    if (needed <= free) continue;
    throw new Error(
      `The part "${part}" needs ${Math.ceil(needed)} GB, and ${path.dirname(os.tmpdir())} has ${Math.floor(free)} GB free. ` +
        'Set TMPDIR to a larger disk, or use --parts or --scale.',
    );
  }
}

async function describeMachine() {
  const version = async (program: string, flag: string) => {
    const { stdout, stderr } = await run(program, [flag]);
    return /\d+(\.\d+)+/.exec(stdout + stderr)?.[0];
  };
  const hasSha = /\b(sha_ni|sha2)\b/.test(fs.readFileSync('/proc/cpuinfo', 'utf8'));
  return [
    `${os.availableParallelism()} cores of ${os.cpus()[0]?.model} (${hasSha ? '' : 'no '}SHA instructions)`,
    `Node ${process.versions.node}`,
    `Python ${await version('python3', '--version')}`,
    `OpenSSH ${await version('ssh', '-V')}`,
    `rsync ${await version('rsync', '--version')}`,
    `Unison ${await version('unison', '-version')}`,
  ].join(', ');
}

function showSample({ seconds, bytes, clientPeak, helperPeak }: Sample) {
  const peak = (end: string, value?: number) =>
    value ? `  ${end} ${showFigure(value / 1e6, 'megabytes')}` : '';
  const wire = bytes > 0 ? showFigure(bytes, 'bytes').padStart(15) : '';
  return (
    showFigure(seconds, 'seconds').padStart(9) +
    wire +
    peak('client', clientPeak) +
    peak('helper', helperPeak)
  );
}

/** Saves each figure as it comes, and returns the parts that failed. */
async function measure(options: Options) {
  checkRoom(options);
  const { scale, seed, results: file } = options;
  const about = { scale, seed, run: new Date().toISOString(), machine: await describeMachine() };
  const failed = [];
  for (const part of options.parts) {
    const began = performance.now();
    console.error(`${part}: ${PARTS[part].about}`);
    // If this run fails, an earlier one's figures must not pass for its own.
    const isStale = (one: Measurement) =>
      isOfTrial(one, options) && one.part === part && one.runner === 'lifeboat';
    const kept = readResults(file).filter((one) => !isStale(one));
    saveResults(file, kept);
    const record = (subject: string, runner: string, sample: Sample) => {
      saveResults(file, withSample(readResults(file), { part, subject, runner, ...about }, sample));
      console.error(`  ${subject.padEnd(22)}${runner.padEnd(12)}${showSample(sample)}`);
    };
    try {
      for (let repeat = 0; repeat < options.repeats; repeat++) await PARTS[part].run({ ...options, record });
      console.error(`  Took ${Math.round((performance.now() - began) / 1000)} s`);
    } catch (error) {
      console.error(`  Failed: ${(error as Error).message}`);
      failed.push(part);
    }
  }
  return failed;
}

function report(options: Options) {
  const results = readResults(options.results).filter((one) => isOfTrial(one, options));
  const rows = judge(results);
  const trial = `scale ${options.scale}, seed ${options.seed}`;
  if (rows.length === 0) throw new Error(`${options.results} holds no figures for ${trial}.`);

  const counts = results.map(({ samples }) => samples.length);
  const repeats = [...new Set([Math.min(...counts), Math.max(...counts)])].join(' to ');
  const method = `${repeats === '1' ? 'One run each' : `Medians of ${repeats} runs`}, at ${trial}.`;
  const caveat = options.scale === 1 ? '' : ' Labels and targets are those of scale 1.';
  const machines = [...new Set(results.map(({ machine }) => machine))].join('; and on ');
  console.log(`\n${tables(rows, options)}\n\n${method}${caveat} Measured on ${machines}.`);
  if (!options.chart) return;
  fs.writeFileSync(CHART_FILE, chart(rows, method));
  console.error(`Drew ${CHART_FILE}`);
}

/** Returns the exit code. */
async function main(args: string[]) {
  let options: Options | undefined;
  try {
    options = readOptions(args);
    if (options.help) {
      console.log(HELP);
      return 0;
    }
    const failed = options.report ? [] : await measure(options);
    report(options);
    if (failed.length > 0) throw new Error(`These parts failed: ${failed.join(', ')}.`);
    return 0;
  } catch (error) {
    console.error((error as Error).message);
    return options ? 1 : 2;
  }
}

process.exitCode = await main(process.argv.slice(2));
