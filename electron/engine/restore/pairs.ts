// Walks what is wanted and what the target holds side by side, so that neither is ever a list in memory.
import { DRAFT_NAME } from '../target/target.ts';
import { isUnmade, type View } from '../target/view.ts';
import type { Located } from '../tree/entry.ts';
import { ancestorsOf, type BytePath, display, ROOT } from '../tree/names.ts';
import { atRoot, eachChild, zipByName } from '../tree/walk.ts';
import type { Wanted } from './wanted.ts';

export interface Pair {
  want: Located;
  have: Located | undefined;
  /** False for a folder that is only on the way to what was chosen. */
  isChosen: boolean;
  /** One is a folder, and the other cannot serve as that folder. */
  isClash: boolean;
  /** Why nothing can be done at this path. */
  blocked: string | undefined;
}

export interface Sides {
  wanted: Wanted;
  view: View;
  /** Whether a folder of the target must not be entered. */
  isBarred: (path: BytePath) => boolean;
}

const UNREAD = {
  unreadable: 'this account cannot read it on the target',
  'too-deep': 'its path on the target is too long or too deep',
};
const SPECIAL = 'a socket, pipe or device stands in the way';

interface Options {
  /** Told of what cut runs left in the folders that are met. */
  onDraft?: (draft: Located) => void;
  /** A folder that the target lacks is given without what it holds. */
  skipsMissing?: boolean;
}

/** Parents first. */
export function* pairs(
  { wanted, view, isBarred }: Sides,
  { onDraft, skipsMissing }: Options = {},
): Generator<Pair> {
  const chosen = new Set(wanted.paths);
  const onTheWay = ancestorsOf(wanted.paths);
  const obstacles = new Map([
    ...view.unread.map(({ path, cause }) => [path, UNREAD[cause]] as const),
    ...view.specials.map((path) => [path, SPECIAL] as const),
  ]);
  const open: { children: ReturnType<typeof zipByName>; isChosen: boolean; blocked: string | undefined }[] =
    [];

  function enter(want: Located, have: Located | undefined, isChosen: boolean, above?: string): Pair {
    const isFolder = want.entry.kind === 'folder';
    const isClash =
      !!have && (isFolder !== (have.entry.kind === 'folder') || (isFolder && isBarred(have.path)));
    const blocked = above ?? (obstacles.size > 0 ? obstacles.get(want.path) : undefined);
    if (isFolder && (have || !skipsMissing)) {
      const obstacle = have?.entry.kind === 'folder' ? 'the mirror itself' : `a ${have?.entry.kind}`;
      open.push({
        children: zipByName(eachChild(wanted.trees, want), eachChild(view.trees, isClash ? undefined : have)),
        isChosen,
        blocked: isClash ? `${obstacle} stands where its folder ${display(want.path)} belongs` : blocked,
      });
    }
    return { want, have, isChosen, isClash, blocked };
  }

  yield enter(atRoot(wanted.root), isUnmade(view) ? undefined : atRoot(view.root), chosen.has(ROOT));
  for (let folder = open.at(-1); folder; folder = open.at(-1)) {
    const next = folder.children.next();
    if (next.done) {
      open.pop();
      continue;
    }
    const [want, have] = next.value;
    const { entry } = (want ?? have) as Located;
    // A sync may have copied a draft, too.
    if (entry.kind !== 'folder' && DRAFT_NAME.test(entry.name)) {
      if (have && have.entry.kind !== 'folder') onDraft?.(have);
    } else if (want) {
      const isChosen = folder.isChosen || chosen.has(want.path);
      if (isChosen || onTheWay.has(want.path)) yield enter(want, have, isChosen, folder.blocked);
    }
  }
}
