// What a target holds now.
import { append } from '../collections.ts';
import type { Meter } from '../meter.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import { EMPTY_ROOT } from '../tree/codec.ts';
import type { FolderEntry } from '../tree/entry.ts';
import { ancestorsOf, type BytePath, nameOf, parentOf, ROOT } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { Drafts, type TreeStore } from '../tree/trees.ts';
import { DRAFT_NAME } from './target.ts';

const MAX_PATH_BYTES = 4095;
/** Each folder on the way to a chosen path is a rule that every name is tried against. */
const MAX_RULES = 200;

export interface View extends Scan {
  /** Reads the target's folders, and those of the `trees` that it was given. */
  trees: Drafts;
}

export interface Scope {
  trees: TreeStore;
  /** What the target probably holds. Only what differs from it need cross the wire. */
  root: FolderEntry;
  /** These, what they hold, and the folders above them. More may be listed. */
  paths?: BytePath[] | undefined;
  /** Patterns of what need not be listed. */
  excludes?: string[] | undefined;
}

const literally = (text: string): string =>
  text.replace(/[^\w/]/g, (byte) => `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** Expressions that match, in each folder on the way to `paths`, all but the next steps and drafts. */
function rulesAround(paths: BytePath[]): string[] {
  const chosen = new Set(paths);
  const steps = new Map<BytePath, string[]>();
  for (const path of new Set([...paths, ...ancestorsOf(paths)]))
    if (path !== ROOT) append(steps, parentOf(path), literally(nameOf(path)));
  const isInsideChosen = (folder: BytePath): boolean =>
    [folder, ...ancestorsOf([folder])].some((path) => chosen.has(path));
  return [...steps]
    .filter(([folder]) => !isInsideChosen(folder))
    .map(([folder, names]) => {
      const kept = [...names, DRAFT_NAME.source.slice(1, -1)].join('|');
      return `${folder && `${literally(folder)}/`}(?!(?:${kept})(?!.))[^/]+`;
    });
}

/** Patterns are text, and so cannot name every path exactly. */
class Narrowed extends Patterns {
  private readonly outside: RegExp | undefined;

  constructor(patterns: string[], expressions: string[]) {
    super(patterns);
    if (expressions.length === 0) return;
    const expression = expressions.join('|');
    this.rules.unshift({ expression, negated: false, foldersOnly: false });
    this.outside = new RegExp(`^(?:${expression})$`, 's');
  }

  override matches(path: BytePath, isFolder: boolean): boolean {
    return this.outside?.test(path) === true || super.matches(path, isFolder);
  }
}

export async function lookAt(
  remote: Remote,
  { trees: stored, root, paths = [], excludes = [] }: Scope,
  meter: Meter,
): Promise<View> {
  meter.begin('scanning');
  const around = rulesAround(paths);
  const narrowing = around.length <= MAX_RULES ? around : [];
  const trees = new Drafts(stored);
  const scan = await remote.scan({
    trees,
    known: narrowing.length > 0 ? EMPTY_ROOT : root,
    since: undefined,
    excludes: new Narrowed(excludes.length > 0 ? [...excludes, '!.lifeboat-*'] : [], narrowing),
    maxPathBytes: MAX_PATH_BYTES,
  });
  return { ...scan, trees };
}

/** Whether the target's own folder has yet to be made. */
export function isUnmade({ root }: View): boolean {
  return root.mtime === EMPTY_ROOT.mtime && root.tree.id === EMPTY_ROOT.tree.id;
}
