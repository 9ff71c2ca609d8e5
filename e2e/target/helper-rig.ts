import fs from 'node:fs';
import { sha256 } from '../../electron/engine/hash.ts';
import { Meter } from '../../electron/engine/meter.ts';
import { withTarget } from '../../electron/engine/target/open.ts';
import { EMPTY_ROOT } from '../../electron/engine/tree/codec.ts';
import { Patterns } from '../../electron/engine/tree/patterns.ts';
import { Drafts } from '../../electron/engine/tree/trees.ts';
import { atRoot, walk } from '../../electron/engine/tree/walk.ts';
import type { Site } from '../rig/site.ts';
import { write } from '../rig/trees.ts';

export const ATTRIBUTES = {
  mode: 0o644,
  uid: process.getuid(),
  gid: process.getgid(),
  mtime: 1_600_000_000_123_456_789n,
};

export const copyOf = (data: Buffer) => ({
  size: data.length,
  read: async (at: number, length: number) => data.subarray(at, at + length),
  close() {},
});

export const supplyOf =
  (...copies) =>
  async (attempt) => {
    for (const copy of copies) if (await attempt(copy)) return true;
    return false;
  };

export function writing(path: string, content: Buffer | string, more = {}) {
  const data = Buffer.from(content);
  const entry = {
    ...ATTRIBUTES,
    kind: 'file',
    name: '',
    size: data.length,
    hash: sha256(data),
    linkGroup: 0,
    stamp: 0,
  };
  return { action: 'write-file', path, entry, supply: supplyOf(copyOf(data)), ...more };
}

export function treeOn(site: Site, files = {}) {
  const tree = fs.mkdtempSync(site.at('tree-'));
  for (const [name, data] of Object.entries(files)) write(tree, name, data);
  return tree;
}

/** Connects, scans, and applies the changes that `plan` makes of what was found. `bytes` are those of the apply. */
export function applyOn(site: Site, tree: string, plan, { sshConfig = site.sshConfig, ...more } = {}) {
  const context = { home: site.at('home'), ...more };
  const route = { settings: { source: `studio:${tree}`, transport: 'helper' }, registration: { sshConfig } };
  return Meter.during(context, (meter) =>
    withTarget(route, context, meter, async (target) => {
      const trees = new Drafts();
      const request = {
        trees,
        known: EMPTY_ROOT,
        since: undefined,
        excludes: new Patterns([]),
        maxPathBytes: 3000,
      };
      const { root } = await target.remote.scan(request);
      const changes = await plan(
        Object.fromEntries([...walk(trees, atRoot(root))].map((item) => [item.path, item])),
        target,
      );
      const [outcomes, before] = [{}, meter.wireBytes()];
      await target.apply(changes, ({ path }, outcome) => (outcomes[path] = outcome));
      return { outcomes, bytes: meter.wireBytes() - before };
    }),
  );
}
