// A small source tree in two versions, and the engine's jobs on it over a relay.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { addMirror } from '../../electron/engine/manage/add.ts';
import { restoreMirror } from '../../electron/engine/restore/restore.ts';
import { syncMirror } from '../../electron/engine/sync/sync.ts';
import { curves, dice, write } from '../rig/trees.ts';
import { clear, contentsOf, everythingIn } from './oracle.ts';
import { type Meddler, relay } from './relay.ts';

export const SECRET = 'what lies outside';
/** The helper doubts a file's stamp for a tenth of a second after a change. */
const SETTLING_MS = 120;

export const copy = (from: string, to: string) => void execFileSync('/bin/cp', ['-aT', from, to]);

/** `work` is what a case may change: the mirror, the user's state, and the target of a restore. */
export function sceneIn(folder: string) {
  const [tree, mirror, home, target] = ['tree', 'mirror', 'home', 'target'].map(
    (name) => `${folder}/${name}`,
  );
  const [roll, work, genuine] = [dice('scene'), ['mirror', 'home', 'target'], new Set<string>()];
  const scene = curves(roll, 1500).toString();
  let version = 0;

  async function over(meddler: Meddler | undefined, job) {
    const signedIn = relay(meddler);
    return job({ home, signedIn }).finally(signedIn.ended);
  }

  /** Makes the first version of the tree, or a next one. */
  async function advance() {
    if (++version === 1) {
      for (let index = 0; index < 6; index++)
        write(tree, `shots/${index % 2}/take ${index}`, `take ${index}`);
      write(tree, 'empty', '');
      write(tree, 'noise.bin', roll.bytes(3000));
      fs.linkSync(write(tree, 'café', 'twice'), `${tree}/twin`);
      fs.symlinkSync('../outside', `${tree}/out`);
      write(folder, 'outside/secret', SECRET);
    } else {
      fs.renameSync(`${tree}/shots/${version - 2}`, `${tree}/shots/moved ${version}`);
      fs.renameSync(`${tree}/notes ${version - 1}`, `${tree}/shots/notes ${version - 1}`);
      fs.chmodSync(`${tree}/noise.bin`, 0o600 + version);
    }
    write(tree, `notes ${version}`, `notes of version ${version}`);
    write(tree, 'scene.ma', `${scene.slice(0, 20_000)}version ${version}${scene.slice(20_000)}`);
    for (const { path, stats } of everythingIn(tree))
      if (stats.mtimeMs > 1.7e12) fs.lutimesSync(path, 0, 1.6e9 + version);
    for (const hash of contentsOf(tree).values()) genuine.add(hash);
    await sleep(SETTLING_MS);
  }

  return {
    ...{ folder, tree, mirror, home, target, work, genuine, advance, current: `${mirror}/current` },
    add: (more = {}) =>
      over(undefined, (context) =>
        addMirror({ name: 'film', source: `127.0.0.1:${tree}`, folder: mirror, ...more }, context),
      ),
    sync: (meddler?: Meddler, more = {}) =>
      over(meddler, (context) => syncMirror('film', { patienceMs: 0, ...more }, context)),
    restore: (meddler?: Meddler) =>
      over(meddler, (context) =>
        restoreMirror('film', { target: `127.0.0.1:${target}`, overwrite: true, scratch: true }, context),
      ),
    /** Returns what puts `work` back as it is now. */
    keep(name: string) {
      const kept = `${folder}-${name}`;
      fs.mkdirSync(kept);
      for (const part of work)
        if (fs.existsSync(`${folder}/${part}`)) copy(`${folder}/${part}`, `${kept}/${part}`);
      return () => {
        for (const part of work) clear(`${folder}/${part}`);
        copy(kept, folder);
      };
    },
  };
}

export type Scene = ReturnType<typeof sceneIn>;
