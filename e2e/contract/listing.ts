import { createHash } from 'node:crypto';
import fs from 'node:fs';

export type Listing = Record<string, string>;

/** All that a tree holds, by paths of one character a byte. It uses nothing of Lifeboat's. Dates are microseconds. */
export function listTree(root: string): Listing {
  const listing: Listing = {};
  const firstNames = new Map<bigint, string>();
  const bytes = (path: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')]);

  function visit(path: string) {
    const stats = fs.lstatSync(bytes(path), { bigint: true });
    const attributes = `${(stats.mode & 0o777n).toString(8)} ${stats.mtimeNs / 1000n}`;
    if (stats.isSymbolicLink())
      listing[path] = `link ${attributes} ${fs.readlinkSync(bytes(path), 'latin1')}`;
    else if (firstNames.has(stats.ino)) listing[path] = `hard link to ${firstNames.get(stats.ino)}`;
    else if (stats.isFile()) {
      const content = fs.readFileSync(bytes(path));
      listing[path] = `file ${attributes} ${createHash('sha256').update(content).digest('hex')}`;
      firstNames.set(stats.ino, path);
    } else {
      if (path) listing[path] = `folder ${attributes}`;
      for (const name of fs.readdirSync(bytes(path), 'latin1').sort()) visit(path ? `${path}/${name}` : name);
    }
  }

  visit('');
  return listing;
}

export const withoutFolders = (listing: Listing): Listing =>
  Object.fromEntries(Object.entries(listing).filter(([, what]) => !what.startsWith('folder')));
