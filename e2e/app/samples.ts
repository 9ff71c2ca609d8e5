import type { Page } from '@playwright/test';
import type { Overview } from '#shared/api.ts';
import type { MirrorStatus, Verdict } from '#shared/status.ts';

const HOUR = 3600;
const at = new Date(Date.now() - 2 * HOUR * 1000).toISOString();

const undrilled = { last: null, failing: false, overdue: false, everySeconds: 168 * HOUR, fault: null };
const passed: MirrorStatus['drill']['last'] = {
  ...{
    at,
    everything: false,
    snapshots: ['s7', 's3'],
    files: 1200,
    bytes: 790e6,
    earlierVersions: 200,
    seconds: 9,
  },
  ...{ problemCount: 0, problems: [], command: null, estimate: { seconds: 1500, basis: 'sample' } },
};

function mirror(verdict: Verdict, reason: string, fields: Partial<MirrorStatus> = {}): MirrorStatus {
  return {
    name: verdict,
    source: 'studio:/srv/film',
    folder: '/mnt/mirrors/film',
    verdict,
    reason,
    mirroredAt: at,
    ageSeconds: 2.3 * HOUR,
    staleAfterSeconds: 48 * HOUR,
    files: 5230,
    bytes: 182e9,
    paused: false,
    line: {
      limit: null,
      limitUntil: null,
      backOff: false,
      waiting: null,
      month: { usedBytes: 2.4e9, budgetBytes: null, since: at, resetsAt: at },
    },
    lastSync: { at, outcome: 'synced', transport: 'helper', wireBytes: 48_200 },
    lastVerify: { at, files: 5230, bytes: 182e9, problemCount: 0, problems: [] },
    readBack: { share: null, allReadSince: at, comparedAt: at },
    drill: undrilled,
    hold: null,
    unreadCount: 0,
    unread: [],
    notices: [],
    ...fields,
  };
}

const empty = { mirroredAt: null, ageSeconds: null, files: 0, bytes: 0, lastSync: null, lastVerify: null };
const lost = { files: 4100, bytes: 96e9 };
const folders = [{ folder: 'shots/reel-2', ...lost, examples: ['shots/reel-2/010/comp.nk'] }];

export const EVERY_STATE: Overview = {
  jobs: [],
  practice: null,
  alerts: { standing: [], undelivered: [] },
  watches: {},
  outlooks: {},
  recoveries: {},
  mirrors: [
    mirror('fresh', 'The copy matched the server 2 hours ago.', { drill: { ...undrilled, last: passed } }),
    mirror('held', 'The server looks harmed.', {
      ageSeconds: 60 * HOUR,
      hold: {
        since: at,
        snapshot: '7',
        findings: [{ sign: 'gone', message: '4,100 of 5,230 files are gone.', ...lost, folders }],
        checkedAt: at,
        differences: [{ kind: 'missing', files: lost.files, folders }],
      },
    }),
    mirror('damaged', 'Some files do not match the catalog.', {
      lastVerify: {
        at,
        files: 5230,
        bytes: 182e9,
        problemCount: 20,
        problems: Array.from({ length: 8 }, (_, index) => ({
          path: `plates/${index}.exr`,
          kind: 'damaged',
          detail: 'its content differs',
        })),
      },
    }),
    mirror('incomplete', 'One path could not be read.', {
      unreadCount: 1,
      unread: [{ path: 'finance/budget.xlsx', cause: 'unreadable' }],
    }),
    mirror('stale', 'The copy is older than its limit.', {
      ageSeconds: 2990 * HOUR,
      drill: { ...undrilled, overdue: true },
      lastSync: {
        at,
        outcome: 'failed',
        wireBytes: 0,
        error: { code: 'unreachable', message: 'studio did not answer.' },
      },
      notices: [{ kind: 'quiet-source', at, message: 'Nothing has changed on the server for 30 days.' }],
    }),
    mirror('never-synced', 'It has not been synced yet.', empty),
    mirror('unavailable', 'Its disk is not connected.', empty),
  ],
};

/** Stands where the preload script would, from the next page load on. */
export async function injectBackend(page: Page, overview: Overview) {
  await page.addInitScript((overview) => {
    const lifeboat = {
      // Like Electron's IPC, this refuses what cannot be cloned.
      async call(name: string, input: unknown) {
        structuredClone(input);
        return { ok: true, value: name === 'overview' ? overview : [] };
      },
      subscribe: () => () => undefined,
      pickPath: async (kind: string) => `/picked/${kind}`,
    };
    Object.assign(window, { lifeboat });
  }, overview);
}
