// The ways in which a sync is run, most of them with something going wrong.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { start } from '../rig/process.ts';
import type { Dice } from '../rig/trees.ts';
import type { Ended } from './host.ts';
import { ROOMY, type Trial } from './trial.ts';

export interface Way {
  words: string;
  /** The endings that the fault excuses. */
  mayEnd: string[];
  sync(trial: Trial, accept: boolean): Promise<Ended>;
}

const KILL_SWITCH = fileURLToPath(new URL('kill-switch.cjs', import.meta.url));
const PAGE = 4096;

function inHost({ name, stage }: Trial, accept: boolean, signal?: AbortSignal) {
  stage.count('syncs in the long-lived process');
  return stage.host.sync(name, accept, signal);
}

/** With `killAt`, it dies just before that many changes to a disk. */
export function command({ stage: { lifeboat } }: Trial, args: string[], killAt?: number) {
  const flags = killAt === undefined ? [] : ['--require', KILL_SWITCH];
  const env = { ...lifeboat.options.env, SOAK_KILL_AT: String(killAt) };
  const { child, done } = start(process.execPath, [...flags, lifeboat.entry, ...args, '--json'], { env });
  const ended = done.then(({ code, stdout, stderr }): Ended => {
    if (child.signalCode === 'SIGKILL') return { ending: 'killed' };
    if (!stdout) return { ending: `exit ${code}`, message: stderr };
    const { error, mirrors } = JSON.parse(stdout);
    return { ending: error?.code ?? mirrors?.[0].outcome ?? 'done', message: error?.message };
  });
  return { kill: () => child.kill('SIGKILL'), ended };
}

const syncCommand = (trial: Trial, accept: boolean, flags: string[] = [], killAt?: number) =>
  command(trial, ['sync', trial.name, ...(accept ? ['--accept'] : []), ...flags], killAt);

/** `strike` comes once `bytes` have crossed the link, if the job is still running. */
async function afterBytes({ stage }: Trial, bytes: number, strike: () => void, job: Promise<Ended>) {
  let running = true;
  stage.site.link.after(bytes, () => running && strike());
  return job.finally(() => (running = false));
}

/** A sign-in is about 4,500 bytes, and most syncs are little more. */
const someBytes = (roll: Dice) => 500 + roll.below(roll.pick([6000, 12_000, 12_000, 60_000, 400_000]));

/** Leaves the disk no more than `spare` pages or inodes while `job` runs. */
export async function cramped<Result>(
  { disk }: Trial,
  what: string,
  spare: number,
  job: () => Promise<Result>,
) {
  const { blocks, bfree, files, ffree } = fs.statfsSync(disk);
  const limit =
    what === 'pages' ? `size=${(blocks - bfree + spare) * PAGE}` : `nr_inodes=${files - ffree + spare}`;
  execFileSync('mount', ['-o', `remount,${limit}`, disk]);
  return job().finally(() => execFileSync('mount', ['-o', `remount,${ROOMY}`, disk]));
}

export const CALM: Way = { words: 'in peace', mayEnd: [], sync: inHost };

export const FAULTS = {
  cut(roll: Dice): Way {
    const bytes = someBytes(roll);
    return {
      words: `with the link cut after ${bytes} bytes`,
      // A server that was never reached is not tried again.
      mayEnd: bytes < 5000 ? ['unreachable'] : [],
      sync(trial, accept) {
        const cut = () => (trial.stage.count('cuts'), trial.stage.site.link.cut());
        return afterBytes(trial, bytes, cut, inHost(trial, accept));
      },
    };
  },

  cancel(roll: Dice): Way {
    const bytes = someBytes(roll);
    return {
      words: `cancelled after ${bytes} bytes`,
      mayEnd: ['cancelled'],
      sync(trial, accept) {
        const stopping = new AbortController();
        return afterBytes(trial, bytes, () => stopping.abort(), inHost(trial, accept, stopping.signal));
      },
    };
  },

  full(roll: Dice): Way {
    const what = roll.pick(['pages', 'pages', 'inodes']);
    const spare = roll.below(roll.pick([4, 12, what === 'pages' ? 100 : 24]));
    return {
      words: `with ${spare} ${what} free`,
      mayEnd: ['disk-full'],
      sync: (trial, accept) => cramped(trial, what, spare, () => inHost(trial, accept)),
    };
  },

  killOnWire(roll: Dice): Way {
    const bytes = someBytes(roll);
    return {
      words: `killed after ${bytes} bytes`,
      mayEnd: ['killed'],
      sync(trial, accept) {
        const { kill, ended } = syncCommand(trial, accept);
        return afterBytes(trial, bytes, kill, ended);
      },
    };
  },

  killOnDisk(roll: Dice): Way {
    const changes = roll.below(roll.pick([30, 60, 120]));
    return {
      words: `killed after ${changes} changes to the disk`,
      mayEnd: ['killed'],
      sync: (trial, accept) => syncCommand(trial, accept, [], changes).ended,
    };
  },
};

/** Under this limit a file of 4 MB looks like over a minute's work, so what comes before it lands as a batch. */
export function slowThenCut(bytes: number): Way {
  return {
    words: `on a slow line, cut for good after ${bytes} bytes`,
    mayEnd: ['connection-lost'],
    sync(trial, accept) {
      const { ended } = syncCommand(trial, accept, ['--limit', '64K', '--patience', '0']);
      const cut = () => (trial.stage.count('cuts'), trial.stage.site.link.cut());
      return afterBytes(trial, bytes, cut, ended);
    },
  };
}
