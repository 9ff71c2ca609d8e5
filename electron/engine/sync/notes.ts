import { posix } from 'node:path';
import type { Note } from '#shared/reports.ts';
import type { Prospect } from '../prospect/prospect.ts';
import { EXAMPLES } from '../store/state.ts';
import { diff } from '../tree/diff.ts';
import { display, parentOf } from '../tree/names.ts';

/** Special files at every sync; a link when it arrives, if what it points to is not in the copy. */
export function notesOn({ trees, head, scan }: Prospect): Note[] {
  const notes = scan.specials.map((path): Note => ({ path: display(path), kind: 'special-file' }));
  for (const { after } of diff(trees, head, scan.root, { removals: false })) {
    if (after?.entry.kind !== 'link') continue;
    const destination = posix.resolve(scan.rootPath, parentOf(after.path), after.entry.target);
    if (!/^\.\.(\/|$)/.test(posix.relative(scan.rootPath, destination))) continue;
    if (notes.push({ path: display(after.path), kind: 'outward-link' }) >= scan.specials.length + EXAMPLES)
      break;
  }
  return notes;
}
