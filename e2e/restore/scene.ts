import fs from 'node:fs';
import { onTestFinished } from 'vitest';
import type { TestMirror } from '../rig/mirror.ts';
import { keepCopy, put, shell } from '../rig/scene.ts';

export const WAYS = ['helper', 'sftp', 'local'] as const;
export type Way = (typeof WAYS)[number];

/** How to restore into `folder` in one of the three ways. */
export function reach(mirror: TestMirror, way: Way, folder = mirror.tree) {
  const target = way === 'local' ? folder : `studio:${folder}`;
  const transport = way === 'local' ? 'auto' : way;
  return {
    restore: (options = {}) => mirror.restore(target, { transport, ...options }),
    args: ['restore', 'film', target, '--transport', transport],
  };
}

/** Syncs a small tree with one of everything, and returns a copy of it. */
export async function studio(mirror: TestMirror) {
  const { tree } = mirror;
  for (const name of ['plan.txt', 'shots/a.scn', 'shots/deep/b.scn', 'locked/c.scn', 'tools/run.sh'])
    put(tree, name, `first ${name}`);
  put(tree, 'empty', '');
  fs.writeFileSync(Buffer.from(`${tree}/shots/caf\xe9 [1]`, 'latin1'), 'not UTF-8');
  shell(
    tree,
    `ln plan.txt tools/plan.txt; ln -s shots/a.scn latest; mkdir bare; chmod 750 tools/run.sh shots
     touch -d 2020-02-02 shots/caf*; find . -type d -exec touch -d 2021-03-04 {} +; chmod 555 locked`,
  );
  await mirror.sync();
  return keepCopy(mirror);
}

export const wipe = (root: string) => shell(root, 'chmod -R u+w .; find . -mindepth 1 -delete');

export const folderFacts = (root: string) =>
  String(shell(root, "find . -mindepth 1 -type d -printf '%p %m %Ts\\n' | sort"));

export const drafts = (root: string) => String(shell(root, "find . -name '.lifeboat-*'"));

/** Runs `action` once so many more bytes have crossed the link. */
export function afterBytes({ site }: TestMirror, bytes: number, action: () => void) {
  let isLive = true;
  onTestFinished(() => void (isLive = false));
  site.link.after(bytes, () => isLive && action());
}
