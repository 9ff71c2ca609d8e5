import { type BytePath, nameOf } from '../tree/names.ts';

export const LITTER =
  /^(\.DS_Store|\._.+|\.localized|Icon\r|Thumbs\.db|ehthumbs\.db|desktop\.ini|\.directory)$/is;

/** What file managers drop into any folder that someone looks at. It is neither an edit nor damage. */
export function isLitter(path: BytePath): boolean {
  return LITTER.test(nameOf(path));
}
