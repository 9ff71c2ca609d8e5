import { readReports } from './fleet.ts';
import { adoptSeed, copyBySftp, holdLimit, resume } from './line.ts';
import { weigh } from './memory.ts';
import { raceFirstCopy, raceUpdates, raceVerify } from './races.ts';
import { planReconcile, raceRefill, raceUpwardDelta } from './recovery.ts';
import { filmScene, mediaScene, MiB, oneFile, oneFolder, releaseScene, smallFiles } from './scenes.ts';
import type { Trial } from './stage.ts';

export interface Part {
  about: string;
  /** The most that it has on disk at once, at scale 1. */
  gigabytes: number;
  run(trial: Trial): Promise<void>;
}

/** Shares of the two scenes that take rsync some 20 s on `dsl`. */
const DSL_SHARE = { film: 0.35, media: 0.035 };

export const WORKLOADS = ['idle', 'workday', 'reorganise', 'release', 'big-edit', 'version-up', 'overwrite'];

export const PARTS: Record<string, Part> = {
  film: {
    about: '100,000 files on dsl: idle, workday, reorganise',
    gigabytes: 3.5,
    run: (trial) => raceUpdates(trial, filmScene(trial.scale), 'dsl', ['idle', 'workday', 'reorganise']),
  },
  release: {
    about: 'The next version of the npm package three, on dsl. It does not scale',
    gigabytes: 0.4,
    run: (trial) => raceUpdates(trial, releaseScene, 'dsl', ['release']),
  },
  media: {
    about: 'Large files on dsl: big-edit, version-up',
    gigabytes: 4.5,
    run: (trial) => raceUpdates(trial, mediaScene(trial.scale), 'dsl', ['big-edit', 'version-up']),
  },
  isdn: {
    about: 'release on isdn. It does not scale',
    gigabytes: 0.4,
    run: (trial) => raceUpdates(trial, releaseScene, 'isdn', ['release']),
  },
  satellite: {
    about: 'idle and workday on satellite',
    gigabytes: 3.5,
    run: (trial) => raceUpdates(trial, filmScene(trial.scale), 'satellite', ['idle', 'workday']),
  },
  'first-open': {
    about: 'First copies of film and media on the open link',
    gigabytes: 2.5,
    async run(trial) {
      await raceFirstCopy(trial, filmScene(trial.scale), 'open', 'open/first-film');
      await raceFirstCopy(trial, mediaScene(trial.scale), 'open', 'open/first-media');
    },
  },
  'first-dsl': {
    about: 'First copies on dsl, compressible and not',
    gigabytes: 1,
    async run(trial) {
      await raceFirstCopy(trial, filmScene(DSL_SHARE.film * trial.scale), 'dsl', 'dsl/first-film');
      await raceFirstCopy(trial, mediaScene(DSL_SHARE.media * trial.scale), 'dsl', 'dsl/first-media');
    },
  },
  sftp: {
    about: 'SFTP alone on dsl: 10,000 small files, and one of 32 MiB',
    gigabytes: 0.2,
    async run(trial) {
      await copyBySftp(trial, smallFiles(10_000 * trial.scale), 'sftp/small');
      await copyBySftp(trial, oneFile(32 * MiB * trial.scale), 'sftp/large');
    },
  },
  verify: {
    about: 'Reading back 1,152 MiB of large files, beside sha256sum',
    gigabytes: 2.5,
    run: (trial) => raceVerify(trial, mediaScene(2 * trial.scale)),
  },
  million: {
    about: '1,000,000 files against 100,000, with peak memory',
    gigabytes: 12,
    async run(trial) {
      await weigh(trial, smallFiles(100_000 * trial.scale), 'tenth', ['idle', 'workday']);
      await weigh(trial, smallFiles(1_000_000 * trial.scale), 'million', ['idle', 'workday']);
    },
  },
  huge: {
    about: 'Peak memory for one file of 20 GiB: first copy, overwrite (20 edits)',
    gigabytes: 65,
    run: (trial) => weigh(trial, oneFile(20 * 1024 * MiB * trial.scale), 'huge', ['overwrite']),
  },
  wide: {
    about: 'Peak memory for one folder of 200,000 files: first copy, idle, workday',
    gigabytes: 2,
    run: (trial) => weigh(trial, oneFolder(200_000 * trial.scale), 'wide', ['idle', 'workday']),
  },
  seed: {
    about: 'add --seed with a matching tree of 100,000 files',
    gigabytes: 2,
    run: (trial) => adoptSeed(trial, filmScene(trial.scale)),
  },
  limit: {
    about: 'The rate on the wire under --limit 500K',
    gigabytes: 0.1,
    run: (trial) => holdLimit(trial, Math.max(3, 15 * trial.scale)),
  },
  resume: {
    about: 'The extra bytes after a cut and after a kill, in 25,000 small files and in one of 16 MiB',
    gigabytes: 0.7,
    async run(trial) {
      await resume(trial, smallFiles(25_000 * trial.scale), 'resume/small');
      await resume(trial, oneFile(16 * MiB * trial.scale), 'resume/large');
    },
  },
  refill: {
    about: 'restore after a 90% wipe of 100,000 files, on the open link',
    gigabytes: 3,
    run: (trial) => raceRefill(trial, filmScene(trial.scale)),
  },
  upward: {
    about: 'restore --overwrite of 20 edits in 512 MiB, on dsl',
    gigabytes: 4.5,
    run: (trial) => raceUpwardDelta(trial, mediaScene(trial.scale)),
  },
  reconcile: {
    about: 'reconcile --plan of 100,000 files against a base, on the open link',
    gigabytes: 2.5,
    run: (trial) => planReconcile(trial, filmScene(trial.scale)),
  },
  fleet: {
    about: 'fleet with 1,000 reports of 130 snapshots each, on dsl: over the helper, and by SFTP alone',
    gigabytes: 0.1,
    run: (trial) => readReports(trial, Math.ceil(1000 * trial.scale)),
  },
};
