import fs from 'node:fs';
import path from 'node:path';

export interface Sample {
  seconds: number;
  /** Both directions at the relay, so 0 where it is bypassed. */
  bytes: number;
  files?: number;
  /** Bytes a second. */
  rate?: number;
  /** Resident bytes. */
  clientPeak?: number;
  helperPeak?: number;
}

/** One tool on one job, with a sample for each repeat. */
export interface Measurement {
  part: string;
  subject: string;
  runner: string;
  scale: number;
  seed: string;
  /** When its run began: the same for all that ran together. */
  run: string;
  machine: string;
  samples: Sample[];
}

export function median(values: number[]) {
  const sorted = [...values].sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** A sample joins those of its own run, and replaces those of an earlier one. */
export function withSample(results: Measurement[], about: Omit<Measurement, 'samples'>, sample: Sample) {
  const keys = ['subject', 'runner', 'scale', 'seed'] as const;
  const known = results.find((other) => keys.every((key) => other[key] === about[key]));
  const samples = [...(known?.run === about.run ? known.samples : []), sample];
  return [...results.filter((other) => other !== known), { ...about, samples }];
}

export function readResults(file: string): Measurement[] {
  if (!fs.existsSync(file)) return [];
  try {
    const { measurements } = JSON.parse(fs.readFileSync(file, 'utf8'));
    if (!Array.isArray(measurements)) throw new Error('it has no list of measurements');
    return measurements;
  } catch (cause) {
    throw new Error(`${file} is not a file of results: ${(cause as Error).message}`, { cause });
  }
}

/** By rename, so that Ctrl-C never leaves half a file. */
export function saveResults(file: string, measurements: Measurement[]) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(`${file}.new`, `${JSON.stringify({ measurements }, null, 2)}\n`);
  fs.renameSync(`${file}.new`, file);
}
