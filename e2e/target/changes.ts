// Opens targets, and writes changes tersely.
import fs from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { sha256 } from '../../electron/engine/hash.ts';
import { Meter } from '../../electron/engine/meter.ts';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { LocalTarget } from '../../electron/engine/target/local/target.ts';
import { openTarget } from '../../electron/engine/target/open.ts';
import { EMPTY_ROOT } from '../../electron/engine/tree/codec.ts';
import { fromText, nameOf } from '../../electron/engine/tree/names.ts';
import { Patterns } from '../../electron/engine/tree/patterns.ts';
import { Drafts } from '../../electron/engine/tree/trees.ts';
import { atRoot, walk } from '../../electron/engine/tree/walk.ts';
import { bash } from '../rig/process.ts';

export const KINDS = ['local', 'helper', 'sftp'];
export const WHEN = 1_600_000_000;
export const DONE = { done: true };
export const nanoseconds = (seconds: number) => BigInt(seconds) * 10n ** 9n;
export const newMeter = (signal?: AbortSignal) => Meter.during({ home: '', signal }, async (meter) => meter);

const common = (path, mode) => ({
  name: nameOf(path),
  mode,
  uid: process.getuid(),
  gid: process.getgid(),
  mtime: nanoseconds(WHEN),
});

/** A copy that is a function is called for each read. */
export function supplyOf(size: number, copies) {
  return async (attempt) => {
    for (const copy of copies) {
      const data = typeof copy === 'function' ? undefined : Buffer.from(copy);
      const read = data ? async (offset, length) => data.subarray(offset, offset + length) : copy;
      if (await attempt({ size: data?.length ?? size, read, close() {} })) return true;
    }
    return false;
  };
}

export function file(path, data, { copies = [data], replaces = undefined, ...attributes } = {}) {
  const size = Buffer.byteLength(data);
  const entry = {
    kind: 'file',
    ...common(path, 0o644),
    size,
    linkGroup: 0,
    stamp: 0,
    hash: sha256(data),
    ...attributes,
  };
  return { action: 'write-file', path, entry, replaces, supply: supplyOf(size, copies) };
}

export const hardLink = (path, to, data, more = {}) => ({
  ...file(path, data, { linkGroup: 1, ...more }),
  action: 'hard-link',
  to,
});
export const link = (path, target, replaces = undefined) => ({
  action: 'write-link',
  path,
  replaces,
  entry: { kind: 'link', ...common(path, 0o777), target },
});
export const folder = (path, more = {}) => ({
  action: 'make-folder',
  path,
  entry: { kind: 'folder', ...common(path, 0o755), tree: EMPTY_ROOT.tree, ...more },
});
export const removal = (found) => ({ action: 'remove', path: found.path, found });
export const attributes = (found, more) => ({
  action: 'set-attributes',
  path: found.path,
  found,
  entry: { ...found.entry, ...more },
});

export async function scan(remote, request = {}) {
  const trees = new Drafts();
  const scanned = await remote.scan({
    trees,
    known: EMPTY_ROOT,
    since: undefined,
    excludes: new Patterns([]),
    maxPathBytes: 3000,
    ...request,
  });
  return {
    ...scanned,
    found: Object.fromEntries([...walk(trees, atRoot(scanned.root))].map((item) => [item.path, item])),
  };
}

/** The outcomes, in the order of the changes. Each must be told exactly once. */
export async function apply(target, changes) {
  const told = new Map(changes.map((change) => [change, []]));
  await target.apply(changes.values(), (change, outcome) => told.get(change).push(outcome));
  expect([...told.values()].map((outcomes) => outcomes.length)).toEqual(changes.map(() => 1));
  return [...told.values()].map(([outcome]) => (outcome.shortfalls?.length === 0 ? DONE : outcome));
}

export async function reach(site, kind: string, root: string, signal?: AbortSignal) {
  const meter = await newMeter(signal);
  if (kind === 'local') return new LocalTarget(fromText(root), meter);
  const connection = await connect(
    { host: 'studio' },
    { sshConfig: site.sshConfig, acceptedHostKeys: site.at('accepted') },
  );
  onTestFinished(() => connection.close());
  return openTarget(connection, root, kind, meter);
}

/** Runs `script` in a new folder, which has a neighbour `../outside`, and scans that folder as a target. */
export async function staged(site, kind: string, script = ':', parent = site.at()) {
  const home = fs.mkdtempSync(`${parent}/stage-`);
  const root = `${home}/root`;
  await bash(
    `umask 022; mkdir root outside; cd root; ${script}; find .. -exec touch -h -d @${WHEN - 100} {} +`,
    home,
  );
  const target = await reach(site, kind, root);
  const at = (path) => Buffer.from(`${root}/${path}`, 'latin1');
  return {
    root,
    target,
    at,
    found: (await scan(target.remote)).found,
    apply: (...changes) => apply(target, changes),
    read: (path) => fs.readFileSync(at(path), 'latin1'),
    list: (path = '') => fs.readdirSync(at(path), 'latin1').sort(),
    stat: (path) => fs.lstatSync(at(path)),
    mode: (path) => fs.lstatSync(at(path)).mode & 0o7777,
  };
}
