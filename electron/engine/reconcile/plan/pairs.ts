// Walks the mirror's snapshot and the server's scan side by side.
import type { Scan } from '../../remote/remote.ts';
import { DRAFT_NAME } from '../../target/target.ts';
import { EMPTY_TREE } from '../../tree/codec.ts';
import { type FolderEntry, isFolder, type Located } from '../../tree/entry.ts';
import type { Patterns } from '../../tree/patterns.ts';
import type { TreeReader } from '../../tree/trees.ts';
import { atRoot, eachChild, zipByName } from '../../tree/walk.ts';
import type { Case } from './case.ts';

type Blockage = Pick<Case, 'obstacle' | 'related'>;

const CLEAR: Blockage = { obstacle: undefined, related: undefined };

/**
 * A case for each file and link of either tree, for each clash of kinds, and for each lost folder that held nothing.
 * What is excluded, or could not be read, has none: it is not missing.
 */
export function pairUp(
  trees: TreeReader,
  root: FolderEntry,
  scan: Scan,
  excludes: Patterns,
): Generator<Case> {
  const unread = new Set(scan.unread.map(({ path }) => path));
  const specials = new Set(scan.specials);
  const isDraft = ({ entry }: Located): boolean => entry.kind !== 'folder' && DRAFT_NAME.test(entry.name);
  const isLeftOut = (item: Located | undefined): boolean =>
    item !== undefined &&
    (unread.has(item.path) || isDraft(item) || excludes.matches(item.path, isFolder(item)));

  function* within(left: Located | undefined, right: Located | undefined, above: Blockage): Generator<Case> {
    for (const [mirror, server] of zipByName(eachChild(trees, left), eachChild(trees, right))) {
      if (isLeftOut(mirror) || isLeftOut(server)) continue;
      const { path, entry } = (mirror ?? server) as Located;
      const clashes = mirror !== undefined && server !== undefined && mirror.entry.kind !== server.entry.kind;
      const own = clashes ? 'clash' : specials.has(path) ? 'special-file' : undefined;
      const isLostAndEmpty = !server && entry.kind === 'folder' && entry.tree.id === EMPTY_TREE.id;
      if (own || entry.kind !== 'folder' || isLostAndEmpty) {
        const { obstacle, related } = own ? ({ ...CLEAR, obstacle: own } as const) : above;
        yield {
          path,
          mirror,
          server,
          obstacle,
          related,
          base: 'unknown',
          past: [],
          copy: undefined,
          isUnread: false,
        };
      }
      if (isFolder(mirror) || isFolder(server))
        yield* within(mirror, server, own ? { obstacle: 'beneath-clash', related: path } : above);
    }
  }
  return within(atRoot(root), atRoot(scan.root), CLEAR);
}

export function isLostFolder({ mirror, server, obstacle }: Case): boolean {
  return isFolder(mirror) && !server && obstacle !== 'special-file';
}
