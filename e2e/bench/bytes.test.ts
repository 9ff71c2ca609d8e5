// Small versions of the benchmark's workloads, counted at the relay. Times belong to the benchmark alone.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { curves, write } from '../rig/trees.ts';
import { raceUpdates } from './races.ts';
import { lifeboatRunner } from './runners.ts';
import { filmScene, mediaScene, type Scene, smallFiles } from './scenes.ts';
import { onStage, type Trial } from './stage.ts';

const TRIAL: Trial = { scale: 1, seed: '1', peers: [], skip: [], countOnly: true, record() {} };

async function bytesOf(scene: Scene, ...workloads: string[]) {
  const bytes: Record<string, number> = {};
  const record: Trial['record'] = (subject, _, sample) => (bytes[path.basename(subject)] = sample.bytes);
  await raceUpdates({ ...TRIAL, record }, scene, 'dsl', workloads);
  return bytes;
}

/** 100 modules and a bundle of them all, 1.5 MB. The next version changes five lines in every fifth module. */
const madeUpRelease: Scene = (root, roll) => {
  const modules = Array.from({ length: 100 }, () => curves(roll, 150).split(/(?<=\n)/));
  const save = (index: number) => write(root, `src/module${index}.js`, modules[index].join(''));
  const bundle = () => write(root, 'build/bundle.js', modules.flat().join(''));
  modules.forEach((_, index) => save(index));
  bundle();
  return {
    release() {
      for (let index = 0; index < modules.length; index += 5) {
        for (let count = 0; count < 5; count++) modules[index].splice(roll.below(150), 1, curves(roll, 2));
        save(index);
      }
      bundle();
    },
  };
};

test('a film of 3,000 files is followed for a few bytes a change', async () => {
  const bytes = await bytesOf(filmScene(0.03), 'idle', 'workday', 'reorganise');
  expect(bytes.idle).toBeGreaterThan(2000);
  expect(bytes.idle).toBeLessThan(5000);
  expect(bytes.workday).toBeLessThan(45_000);
  expect(bytes.reorganise).toBeLessThan(24_000);
});

test('a new release costs little more than the lines that changed', async () => {
  expect((await bytesOf(madeUpRelease, 'release')).release).toBeLessThan(28_000);
});

test('a large file costs its edits, in place or saved under a new name in another folder', async () => {
  const bytes = await bytesOf(mediaScene(1 / 32), 'big-edit', 'version-up');
  expect(bytes['big-edit']).toBeLessThan(55_000);
  expect(bytes['version-up']).toBeLessThan(46_000);
});

test('a copy that differs from its source yields no figure', () =>
  onStage(smallFiles(240), TRIAL, async ({ site, measure }) => {
    const lifeboat = lifeboatRunner(site, 'studio');
    await lifeboat.prepare();
    async function syncAndSpoil() {
      const outcome = await lifeboat.sync();
      fs.rmSync(path.join(lifeboat.copy, 'seq0/shot1'), { recursive: true });
      return outcome;
    }
    await expect(measure(lifeboat, syncAndSpoil)).rejects.toThrow('seq0/shot1: missing');
  }));
