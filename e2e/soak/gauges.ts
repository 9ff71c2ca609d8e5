// What must stay flat over a long run, read from /proc and from the disk. The run has a process table of its own.
import fs from 'node:fs';
import type { Service } from './service.ts';
import { walk } from './tree.ts';
import type { Stage } from './trial.ts';

export type Sample = Record<string, number>;

const MB = 1e6;

/** How far each may rise between the second quarter of a run and the last. The first is its warm-up. */
const ALLOWED_RISE: Sample = {
  'service RSS, MB': 10,
  'service heap, MB': 1,
  // One thread comes and goes between jobs, to look for edits in the copy, and has descriptors of its own.
  'service threads': 1,
  'service descriptors': 4,
  // The program that writes is cached by the first restore over SSH, whenever that comes.
  "files in the server's home": 1,
};

/** A process or a descriptor may be gone by the time that it is read. */
function readIfThere(file: string) {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

const field = (status: string, name: string) =>
  Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(status)?.[1]);

function filesIn(folder: string, isCounted: (path: string) => boolean = () => true) {
  try {
    return [...walk(folder)].filter(({ path, stats }) => !stats.isDirectory() && isCounted(path)).length;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return filesIn(folder, isCounted);
    throw error;
  }
}

export async function takeSample({ site, host }: Stage): Promise<Sample> {
  const service = host as Service;
  const heap = await service.heapBytes();
  const own = `/proc/${service.pid}`;
  const status = readIfThere(`${own}/status`);
  const descriptors = fs.readdirSync(`${own}/fd`);
  const watches = descriptors.flatMap(
    (number) => readIfThere(`${own}/fdinfo/${number}`).match(/^inotify/gm) ?? [],
  );
  const copies = ['helper', 'sftp'].map((name) => site.at(name, 'disk/mirror/current')).filter(fs.existsSync);
  const folders = copies.flatMap((copy) => [
    copy,
    ...[...walk(copy)].filter(({ stats }) => stats.isDirectory()),
  ]);
  const processes = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => readIfThere(`/proc/${pid}/status`));
  return {
    'service RSS, MB': (field(status, 'VmRSS') * 1024) / MB,
    'service heap, MB': heap / MB,
    'service descriptors': descriptors.length,
    'service threads': field(status, 'Threads'),
    'service child processes': processes.filter((other) => field(other, 'PPid') === service.pid).length,
    'service watches beyond one a folder': Math.max(0, watches.length - folders.length),
    "all processes, the server's included": processes.length,
    "files in the server's home": filesIn(site.at('server-home')),
    'files in the temp folder': filesIn(site.at('temp')),
    // Each restore is meant to leave a report.
    'per-user files': filesIn(site.at('settings'), (path) => !path.startsWith('reports/')),
  };
}

/** The service does things of its own between jobs. A leak raises the level that it comes back to. */
function restingLevel(samples: Sample[], gauge: string) {
  return samples.map((sample) => sample[gauge]).sort((a, b) => a - b)[Math.floor(samples.length / 4)];
}

export function judgeFlatness(samples: Sample[]) {
  const quarters = [0, 1, 2, 3].map((n) =>
    samples.slice((samples.length * n) / 4, (samples.length * (n + 1)) / 4),
  );
  return Object.keys(samples[0]).map((gauge) => {
    const levels = quarters.map((quarter) => restingLevel(quarter, gauge));
    const peak = Math.max(...samples.map((sample) => sample[gauge]));
    return { gauge, levels, peak, isFlat: levels[3] - levels[1] <= (ALLOWED_RISE[gauge] ?? 0) };
  });
}
