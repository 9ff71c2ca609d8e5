// Honest syncs and restores, each with all that was said and a way back to its start.
import { listener } from './meddling.ts';
import { clear } from './oracle.ts';
import { copy, sceneIn } from './scene.ts';

async function record(scene, name: string, job) {
  const [reset, { heard, meddler }] = [scene.keep(name), listener()];
  await job(meddler);
  return { scene, reset, heard };
}

/** A first copy, an update, and with the helper a first copy from a seed. */
export async function syncsIn(folder: string, transport = 'helper') {
  const scene = sceneIn(folder);
  await scene.advance();
  await scene.add({ transport });
  const resetToNew = scene.keep('new');
  await scene.sync();
  await scene.advance();
  copy(scene.current, `${folder}/seed`);
  const update = await record(scene, 'update', scene.sync);
  resetToNew();
  const samples = [await record(scene, 'first', scene.sync), update];
  if (transport === 'sftp') return samples;
  for (const part of scene.work) clear(`${folder}/${part}`);
  await scene.add({ seed: { folder: `${folder}/seed`, move: true } });
  return [...samples, await record(scene, 'seeded', scene.sync)];
}

/** Onto nothing, and over the version before. */
export async function restoresIn(folder: string, transport = 'helper') {
  const scene = sceneIn(folder);
  await scene.advance();
  copy(scene.tree, scene.target);
  await scene.advance();
  await scene.add({ transport });
  await scene.sync();
  const over = await record(scene, 'over', scene.restore);
  clear(scene.target);
  return [over, await record(scene, 'fresh', scene.restore)];
}
