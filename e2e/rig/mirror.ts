import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import * as engine from '../../electron/engine/index.ts';
import { lifeboatAt } from './lifeboat.ts';
import { openSite, type Site, type SiteOptions } from './site.ts';
import { differences } from './trees.ts';

export const TRANSPORTS = ['helper', 'sftp'] as const;

export type TestMirror = Awaited<ReturnType<typeof addMirrorOn>>;

type Extra = Partial<Parameters<typeof engine.addMirror>[0]>;

let made = 0;

/**
 * A mirror named `film`, of a new and empty source folder, on a machine of its own. Its methods run the engine
 * in this process, which is quick; `cli` runs the built command on the same mirror.
 */
export async function addMirrorOn(site: Site, extra: Extra = {}) {
  const own = `case-${++made}`;
  const at = (...parts: string[]) => site.at(own, ...parts);
  const [name, tree, home, folder] = ['film', at('tree'), at('home'), extra.folder ?? at('mirror')];
  fs.mkdirSync(tree, { recursive: true });
  const context = { home };
  await engine.addMirror(
    { name, source: `studio:${tree}`, folder, sshConfig: site.sshConfig, ...extra },
    context,
  );
  const current = path.join(folder, 'current');
  return {
    ...{ site, at, name, tree, home, folder, current },
    cli: lifeboatAt({ at }, 'home'),
    sync: (options = {}, more = {}) => engine.syncMirror(name, options, { ...context, ...more }),
    verify: (options = {}) => engine.verifyMirror(name, options, context),
    restore: (target: string, options = {}) => engine.restoreMirror(name, { target, ...options }, context),
    prune: (options = {}) => engine.pruneMirror(name, options, context),
    status: () => engine.mirrorStatus(home, name),
    snapshots: () => engine.listSnapshots(home, name),
    configure: (change: (configuration: engine.Configuration) => void) =>
      engine.configure(home, name, change),
    /** Between the source and `current/`. */
    differences: (options?: Parameters<typeof differences>[2]) => differences(tree, current, options),
  };
}

/** One server for all the tests of a file, each of which adds its own mirror. */
export function useSite(options?: SiteOptions) {
  let site: Site;
  beforeAll(async () => void (site = await openSite(options)));
  afterAll(() => site.close());
  return { site: () => site, addMirror: (extra?: Extra) => addMirrorOn(site, extra) };
}
