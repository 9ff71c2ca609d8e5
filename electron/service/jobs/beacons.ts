// How the window learns of a job on the command line: the job keeps a small file up to date in the per-user folder.
// The mirror's lock cannot tell, as testing it would take it.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Job, JobKind } from '#shared/jobs.ts';
import type { Progress } from '#shared/progress.ts';
import type { Context } from '../../engine/context.ts';

const BEAT_MS = 1000;
/** Process numbers are used again, so a beacon must also be recent. */
const SILENT_MS = 60_000;

interface Beacon {
  pid: number;
  at: number;
  mirror: string;
  kind: JobKind;
  progress: Progress | null;
}

const folderOf = (home: string): string => join(home, 'running');
const fileOf = (home: string, id: string, ending: 'json' | 'new' | 'stop'): string =>
  join(folderOf(home), `${id}.${ending}`);

/** Being seen is a courtesy: a full or read-only disk must not fail the job. */
function ifPossible<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function clear(home: string, id: string): void {
  for (const ending of ['json', 'new', 'stop'] as const)
    ifPossible(() => rmSync(fileOf(home, id, ending), { force: true }));
}

/** Runs `work` where the window can follow and cancel it. A job that ends within a second writes nothing. */
export async function withBeacon<Value>(
  mirror: string,
  kind: JobKind,
  context: Context,
  work: (context: Context) => Promise<Value>,
): Promise<Value> {
  const { home, signal } = context;
  const id = randomUUID();
  const stop = new AbortController();
  let progress: Progress | null = null;
  const beat = (): void => {
    if (existsSync(fileOf(home, id, 'stop'))) stop.abort();
    const beacon: Beacon = { pid: process.pid, at: Date.now(), mirror, kind, progress };
    mkdirSync(folderOf(home), { recursive: true, mode: 0o700 });
    writeFileSync(fileOf(home, id, 'new'), JSON.stringify(beacon));
    renameSync(fileOf(home, id, 'new'), fileOf(home, id, 'json'));
  };
  const timer = setInterval(() => ifPossible(beat), BEAT_MS);
  try {
    return await work({
      ...context,
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
      onProgress(latest) {
        progress = latest;
        context.onProgress?.(latest);
      },
    });
  } finally {
    clearInterval(timer);
    clear(home, id);
  }
}

/** Also clears away the beacons of jobs that were killed. */
export function commandLineJobs(home: string): Job[] {
  const files = ifPossible(() => readdirSync(folderOf(home))) ?? [];
  return files.flatMap((file): Job[] => {
    const id = /^(.+)\.json$/.exec(file)?.[1];
    if (!id) return [];
    const beacon = ifPossible(() => JSON.parse(readFileSync(fileOf(home, id, 'json'), 'utf8')) as Beacon);
    if (
      !beacon ||
      Math.abs(Date.now() - beacon.at) > SILENT_MS ||
      !ifPossible(() => process.kill(beacon.pid, 0))
    ) {
      clear(home, id);
      return [];
    }
    const { mirror, kind, progress } = beacon;
    const state = files.includes(`${id}.stop`) ? 'cancelling' : 'running';
    return [
      { id, mirror, kind, state, progress, commandLine: true, endedAt: null, failure: null, summary: null },
    ];
  });
}

/** Does nothing unless `id` is a job on the command line. */
export function askToStop(home: string, id: string): void {
  if (existsSync(fileOf(home, id, 'json'))) writeFileSync(fileOf(home, id, 'stop'), '');
}
