// Names for a disk that cannot hold every name. A byte that cannot stand is written `~%XX`.
import { sha256 } from '../hash.ts';
import type { Entry, FolderEntry } from './entry.ts';
import { type BytePath, characters, display, isAscii, toBuffer } from './names.ts';
import type { Drafts } from './trees.ts';

export interface NameRules {
  /** No `<>:"\|?*` or control characters, no dot or space at the end, no device names. */
  windowsNames: boolean;
  utf8Only: boolean;
  /** Names that differ only in letter case or Unicode form are one name. */
  foldsNames: boolean;
}

const NAME_LIMIT = 255;
// eslint-disable-next-line no-control-regex
const WINDOWS_FORBIDS = /[<>:"\\|?*\x00-\x1f]/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)(\d|\xc2[\xb9\xb2\xb3])) *(\.|$)/i;
/** NTFS may know `Program Files` as `PROGRA~1` too, and would take a file of that name for it. */
const SHORT_NAME = /^(?=[^.]{3,8}(\.|$))[^.]+~\d+(\.[^.]{1,3})?$/;
/** APFS refuses a character that Unicode has not assigned. */
const UNASSIGNED = /\p{Cn}/u;
const NO_WIDTH = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;

export function isWindowsName(name: BytePath): boolean {
  return !WINDOWS_FORBIDS.test(name) && !WINDOWS_DEVICE.test(name) && !/[. ]$/.test(name);
}

export function holdsEveryName(rules: NameRules): boolean {
  return !rules.windowsNames && !rules.utf8Only && !rules.foldsNames;
}

/** Equal for any two names that the disk might confuse. HFS+ also overlooks characters that have no width. */
export function folded(name: BytePath, rules: NameRules): string {
  if (!rules.foldsNames) return name;
  return display(name).replace(NO_WIDTH, '').normalize('NFD').toLowerCase().toUpperCase().normalize('NFD');
}

/** `forced` characters at the start are escaped whatever they are, to tell twins apart. */
export function spell(name: BytePath, rules: NameRules, forced = 0): BytePath {
  const all = characters(name);
  const parts = all.map(({ bytes, valid }, index) => {
    const mustEscape =
      index < forced ||
      (bytes === '~' && all[index + 1]?.bytes === '%') ||
      (rules.foldsNames && !isAscii(bytes) && folded(bytes, rules) === '') ||
      (!valid && (rules.utf8Only || rules.foldsNames)) ||
      (rules.utf8Only && !isAscii(bytes) && UNASSIGNED.test(display(bytes))) ||
      (rules.windowsNames &&
        (WINDOWS_FORBIDS.test(bytes) ||
          (bytes === '~' && SHORT_NAME.test(name)) ||
          (index === all.length - 1 && (bytes === '.' || bytes === ' ')) ||
          (index === 0 && WINDOWS_DEVICE.test(name))));
    return mustEscape ? toBuffer(bytes).toString('hex').toUpperCase().replace(/../g, '~%$&') : bytes;
  });
  if (parts.join('').length <= NAME_LIMIT && forced <= all.length) return parts.join('') as BytePath;
  // Too long to spell out, so only the catalog can give this name back.
  const tag = `~%~${sha256(`${forced}/${name}`).slice(0, 16)}`;
  while (parts.join('').length + tag.length > NAME_LIMIT) parts.pop();
  return (parts.join('') + tag) as BytePath;
}

/** Gives the entries of one folder distinct names on the disk. Those that it already holds keep theirs. */
function assignAliases(entries: Entry[], known: Map<BytePath, Entry>, rules: NameRules): void {
  const taken = new Set<string>();
  for (const entry of entries) {
    entry.alias = known.get(entry.name)?.alias;
    if (known.has(entry.name)) taken.add(folded(entry.alias ?? entry.name, rules));
  }
  for (const entry of entries) {
    if (known.has(entry.name)) continue;
    let spelled = spell(entry.name, rules);
    for (let forced = 1; taken.has(folded(spelled, rules)); forced++)
      spelled = spell(entry.name, rules, forced);
    taken.add(folded(spelled, rules));
    if (spelled !== entry.name) entry.alias = spelled;
  }
}

/** `target`, with the aliases that it needs to take the place of `held` on the disk. */
export function spellTree(
  trees: Drafts,
  held: Entry | undefined,
  target: FolderEntry,
  rules: NameRules,
): FolderEntry {
  const heldTree = held?.kind === 'folder' ? held.tree : undefined;
  if (holdsEveryName(rules) || heldTree?.id === target.tree.id) return target;
  const known = new Map((heldTree ? trees.read(heldTree) : []).map((entry) => [entry.name, entry]));
  const entries = trees.read(target.tree);
  assignAliases(entries, known, rules);
  const spelled = entries.map((entry) =>
    entry.kind === 'folder' ? spellTree(trees, known.get(entry.name), entry, rules) : entry,
  );
  return { ...target, tree: trees.write(spelled) };
}
