import { sha256 } from '../hash.ts';
import { type BytePath, join, nameOf, parentOf, toBuffer } from '../tree/names.ts';

/**
 * Where `path` is written before it is renamed into place; its name fits `DRAFT_NAME`. It depends on the name
 * alone, so a later run finds what a cut left. Only a `content` draft is ever written into: a `link` may be
 * another name of a live file, and `aside` is the old file on its way out.
 */
export function draftOf(path: BytePath, purpose: 'content' | 'link' | 'aside' = 'content'): BytePath {
  const key = purpose === 'content' ? nameOf(path) : join(nameOf(path), purpose);
  return join(parentOf(path), `.lifeboat-${sha256(toBuffer(key)).slice(0, 16)}`);
}
