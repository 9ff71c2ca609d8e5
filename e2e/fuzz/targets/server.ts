// Whole syncs and restores, in which one message on its way is spoiled.
import assert from 'node:assert';
import fs from 'node:fs';
import { isWhole } from '#shared/restore.ts';
import { mirrorStatus } from '../../../electron/engine/status/status.ts';
import { verifyMirror } from '../../../electron/engine/verify/verify.ts';
import { differences } from '../../rig/trees.ts';
import type { Target } from '../cases.ts';
import { forge } from '../forgery.ts';
import { spoiler } from '../meddling.ts';
import { checkGenuine, contentsOf, fence, refusalOf } from '../oracle.ts';
import { complaints } from '../programs.ts';
import { restoresIn, syncsIn } from '../recordings.ts';
import { packFrame } from '../wire.ts';

const ROOT_RECORD_BYTES = 41;

/** Over SFTP the server's word is all there is, so only the helper is held to `isProved`. */
async function spoiledSync({ scene, reset }, meddler, isProved: boolean) {
  reset();
  const checkFence = fence(scene.folder, scene.work);
  const outcome = await scene.sync(meddler).then(({ outcome }) => outcome, refusalOf);
  complaints();
  checkFence();
  if (isProved) checkGenuine(scene.current, scene.genuine);
  mirrorStatus(scene.home, 'film');

  const afterwards = await scene.sync(undefined, { accept: true }).catch((error) => error);
  assert.equal(
    afterwards.outcome,
    'synced',
    `the next sync did not mend it: ${afterwards.stack ?? afterwards.outcome}`,
  );
  if (isProved) assert.deepEqual(differences(scene.tree, scene.current), []);
  assert.deepEqual((await verifyMirror('film', {}, { home: scene.home })).problems, []);
  return outcome === 'synced' ? undefined : outcome;
}

async function spoiledRestore({ scene, reset }, meddler, isProved: boolean) {
  reset();
  const checkFence = fence(scene.folder, scene.work);
  const outcome = await scene
    .restore(meddler)
    .then((report) => (isWhole(report) ? undefined : 'not whole'), refusalOf);
  complaints();
  checkFence();
  if (isProved) checkGenuine(scene.target, scene.genuine);
  if (outcome || !isProved) return outcome;
  const landed = contentsOf(scene.target);
  for (const [path, hash] of contentsOf(scene.tree))
    assert.equal(landed.get(path), hash, `a restore that went wrong was called good\n${path}`);
}

export const answers: Target = {
  quick: 6,
  long: 500,
  samples: syncsIn,
  run: (sample, mutate) => spoiledSync(sample, spoiler('frame', sample.heard.frame, mutate), true),
};

export const listings: Target = {
  quick: 5,
  long: 300,
  async samples(folder) {
    const [first, update] = await syncsIn(folder);
    const honest = first.heard.frame.find(({ operation }) => operation === 'list').body;
    return [first, update].map((sample) => ({ ...sample, honest }));
  },
  run(sample, mutate) {
    if (mutate.isIdle) return spoiledSync(sample, {}, true);
    const { listing, summary } = forge(sample.honest, mutate);
    const frame = ({ operation, kind, body }) => {
      const upToSummary = () => body.subarray(0, 4 + body.readUInt32LE() + ROOT_RECORD_BYTES);
      const lie = operation === 'scan' ? Buffer.concat([upToSummary(), summary]) : listing;
      return ['scan', 'list'].includes(operation)
        ? { bytes: packFrame({ operation, kind, body: lie }) }
        : undefined;
    };
    return spoiledSync(sample, { frame }, true);
  },
};

export const writerAnswers: Target = {
  quick: 5,
  long: 300,
  samples: restoresIn,
  run: (sample, mutate) => spoiledRestore(sample, spoiler('frame', sample.heard.frame, mutate), true),
};

export const writerRequests: Target = {
  quick: 6,
  long: 500,
  samples: restoresIn,
  run(sample, mutate) {
    const { request } = spoiler('request', sample.heard.request, mutate);
    // Any root may be asked for, so another one would prove nothing.
    const unlessOpening = (asked) => {
      const spoiled = request?.(asked);
      return asked.operation === 'open' ? undefined : spoiled;
    };
    return spoiledRestore(sample, { request: unlessOpening }, true);
  },
};

export const sftp: Target = {
  quick: 8,
  long: 500,
  async samples(folder) {
    fs.mkdirSync(`${folder}-restore`);
    const restores = await restoresIn(`${folder}-restore`, 'sftp');
    return [
      ...(await syncsIn(folder, 'sftp')),
      ...restores.map((sample) => ({ ...sample, isRestore: true })),
    ];
  },
  run: (sample, mutate) =>
    (sample.isRestore ? spoiledRestore : spoiledSync)(
      sample,
      spoiler('packet', sample.heard.packet, mutate),
      false,
    ),
};
