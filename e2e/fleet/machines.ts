import fs from 'node:fs';
import { readFleet } from '../../electron/engine/fleet/read.ts';
import * as engine from '../../electron/engine/index.ts';
import { provision } from '../../electron/engine/provision/provision.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { put } from '../rig/scene.ts';
import type { Site } from '../rig/site.ts';
import { write } from '../rig/trees.ts';

let made = 0;

/** A tree of 20 files, a fleet folder beside it, and a way to provision machines that copy it. */
export function openOffice(site: Site) {
  const own = `office-${++made}`;
  const at = (...parts: string[]) => site.at(own, ...parts);
  const [tree, folder] = [at('tree'), at('fleet')];
  for (let index = 0; index < 20; index++) put(tree, `shots/take-${index}`, `take ${index}`);
  fs.mkdirSync(folder);

  async function machine(name: string, { fleet = `studio:${folder}`, more = '' } = {}) {
    const context = { home: at(name, 'home') };
    const policy = `
      machine = "${name}"
      ssh_config = "${site.sshConfig}"
      fleet = "${fleet}"
      [[mirror]]
      name = "film"
      source = "studio-lan:${tree}"
      folder = "${at(name, 'film')}"
      ${more}`;
    await provision(write(at(name), 'policy.toml', policy), {}, context);
    return {
      ...{ context, home: context.home, folder: at(name, 'film') },
      cli: lifeboatAt({ at }, `${name}/home`),
      sync: (options = {}) => engine.syncMirror('film', options, context),
    };
  }
  const read = (options = {}) => readFleet(folder, options, { home: at('admin') });
  return { at, tree, folder, machine, read };
}
