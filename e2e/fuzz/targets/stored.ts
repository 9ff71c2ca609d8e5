// The mirror's own files, each read by the jobs that a person would run on a mirror carried in from elsewhere.
import assert from 'node:assert';
import fs from 'node:fs';
import { isWhole } from '#shared/restore.ts';
import { disk } from '../../../electron/engine/disk/disk.ts';
import { listSnapshots } from '../../../electron/engine/history/browse.ts';
import { pruneMirror } from '../../../electron/engine/history/tidy.ts';
import { loadMirror } from '../../../electron/engine/mirror/mirror.ts';
import { restoreMirror } from '../../../electron/engine/restore/restore.ts';
import { mirrorStatus } from '../../../electron/engine/status/status.ts';
import { verifyMirror } from '../../../electron/engine/verify/verify.ts';
import type { Target } from '../cases.ts';
import { checkGenuine, checkWords, everythingIn, fence, refusalOf } from '../oracle.ts';
import { RESEALERS, rot } from '../resealing.ts';
import { sceneIn } from '../scene.ts';

const FILES = [
  ['record', /0002\.record$/],
  ['record', /0003\.record$/],
  ['packed', /\.packed$/],
  ['document', /\/state\.json$/],
  ['document', /\/(settings|mirror|guard)\.json$/],
  ['log', /\/logs\//],
] as const;

/** The mirror as a kill would leave it, just after the journal of its next sync is written. */
async function inMidCommit(scene) {
  const { rename } = disk;
  let reset;
  disk.rename = (from, to) => {
    rename(from, to);
    if (to.endsWith('/journal')) reset ??= scene.keep('journal');
  };
  await scene.sync().finally(() => (disk.rename = rename));
  return reset;
}

export const stored: Target = {
  quick: 14,
  long: 500,
  async samples(folder) {
    const scene = sceneIn(folder);
    let journalled;
    for (const version of [1, 2, 3]) {
      await scene.advance();
      if (version === 1) await scene.add();
      if (version < 3) await scene.sync();
      else journalled = await inMidCommit(scene);
    }
    await pruneMirror('film', {}, { home: scene.home });
    await verifyMirror('film', {}, { home: scene.home });
    const reset = scene.keep('packed');
    return [
      { scene, reset: journalled, kind: 'journal', pattern: /\/journal$/ },
      ...FILES.map(([kind, pattern]) => ({ scene, reset, kind, pattern })),
    ];
  },
  async run({ scene, reset, kind, pattern }, mutate) {
    const { home, mirror, target, tree } = scene;
    reset();
    const files = [...everythingIn(`${mirror}/.lifeboat`)].map(({ path }) => path.toString()).sort();
    const file = mutate.roll.pick(files.filter((path) => pattern.test(path)));
    assert(file, `the mirror has no ${pattern}`);
    mutate.note('in', file.slice(mirror.length));
    if (!mutate.isIdle) (mutate.oneIn(6) ? rot : RESEALERS[kind])(file, mutate);
    // Or the records would not be read.
    if (kind === 'record') for (const path of files) if (path.includes('catalog.db')) fs.rmSync(path);

    const checkFence = fence(scene.folder, scene.work);
    const restore = async (at: string) =>
      isWhole(await restoreMirror('film', { target: `${target}/${at}`, at, scratch: true }, { home }));
    const jobs = {
      status: () => checkWords(JSON.stringify(mirrorStatus(home, 'film'))) ?? true,
      history: () => listSnapshots(home, 'film'),
      restore: () => restore(mutate.roll.pick(kind === 'record' ? ['s2', 's3'] : ['s1', 's2'])),
      verify: async () =>
        (await verifyMirror('film', {}, { home })).problems.every((problem) =>
          /catalog/i.test(JSON.stringify(problem)),
        ),
      // Another source may be anywhere.
      sync: async () =>
        loadMirror(home, 'film').settings.source === `127.0.0.1:${tree}` &&
        (await scene.sync()).outcome === 'synced',
    };
    const troubles = [];
    for (const [name, job] of Object.entries(jobs)) {
      const outcome = await (async () => job())().catch((error) => (refusalOf(error), error.code));
      if (!outcome || typeof outcome === 'string') troubles.push(`${name} ${outcome || 'objects'}`);
    }
    checkFence();
    checkGenuine(target, scene.genuine);
    return troubles.length > 0 ? `${kind}: ${troubles.join(', ')}` : undefined;
  },
};
