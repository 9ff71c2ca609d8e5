// What a tree holds, read by plain file calls: nothing here comes from Lifeboat.
// Paths are latin1 text, one character a byte, so that names need not be UTF-8.
import crypto from 'node:crypto';
import fs from 'node:fs';

export interface Item {
  kind: 'file' | 'folder' | 'link';
  mode: number;
  microseconds: bigint;
  size: number;
  /** A file's SHA-256, or a link's target. */
  content: string;
  /** The first of the names of its inode. */
  firstName: string;
}

export type Tree = Map<string, Item>;

/** What a copy of an item must keep, as text to compare. */
export type View = (item: Item) => string;

export const within = (root: string, path: string) =>
  Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);

export const sha256 = (data: Buffer | string) => crypto.createHash('sha256').update(data).digest('hex');

export const shown = (path: string) => JSON.stringify(path.replace(/(.)\1{20,}/g, '$1$1$1...'));

export function* walk(root: string, folder = ''): Generator<{ path: string; stats: fs.BigIntStats }> {
  for (const name of fs.readdirSync(within(root, folder), 'latin1').sort()) {
    const path = folder + name;
    const stats = fs.lstatSync(within(root, path), { bigint: true });
    yield { path, stats };
    if (stats.isDirectory()) yield* walk(root, `${path}/`);
  }
}

export function readTree(root: string): Tree {
  const tree: Tree = new Map();
  const firstNames = new Map<bigint, string>();
  for (const { path, stats } of fs.existsSync(root) ? walk(root) : []) {
    const place = within(root, path);
    const kind = stats.isDirectory() ? 'folder' : stats.isSymbolicLink() ? 'link' : 'file';
    const read = {
      folder: () => '',
      link: () => fs.readlinkSync(place, 'latin1'),
      file: () => sha256(fs.readFileSync(place)),
    };
    if (!firstNames.has(stats.ino)) firstNames.set(stats.ino, path);
    tree.set(path, {
      kind,
      mode: Number(stats.mode & 0o7777n),
      microseconds: stats.mtimeNs / 1000n,
      size: kind === 'file' ? Number(stats.size) : 0,
      content: read[kind](),
      firstName: firstNames.get(stats.ino) as string,
    });
  }
  return tree;
}

export const filesOf = (tree: Tree) => [...tree].filter(([, { kind }]) => kind === 'file');

export const contentsOf = (tree: Tree) => new Set(filesOf(tree).map(([, { content }]) => content));

export function viewOf({ wholeSeconds = false, setId = false, hardLinks = false }): View {
  return ({ kind, mode, microseconds, content, firstName }) => {
    if (kind === 'link') return `link to ${shown(content)}`;
    const bits = (mode & (setId ? 0o7777 : 0o777)).toString(8);
    if (kind === 'folder') return `folder ${bits}`;
    const date = wholeSeconds ? microseconds / 1_000_000n : microseconds;
    return `file ${content.slice(0, 16)} ${bits} of ${date}${hardLinks ? ` as ${shown(firstName)}` : ''}`;
  };
}

/** A line for each path at which `actual` holds what none of `allowed` does. A tree that lacks a path allows that. */
export function departures(actual: Tree, allowed: Tree[], view: View) {
  const look = (tree: Tree, path: string) => (tree.has(path) ? view(tree.get(path) as Item) : 'nothing');
  const paths = new Set([actual, ...allowed].flatMap((tree) => [...tree.keys()]));
  return [...paths].sort().flatMap((path) => {
    const [found, wanted] = [look(actual, path), new Set(allowed.map((tree) => look(tree, path)))];
    return wanted.has(found) ? [] : `${shown(path)} is ${found}, not ${[...wanted].join(' or ')}`;
  });
}
