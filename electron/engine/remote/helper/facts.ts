import { z } from 'zod';
import type { ByteReader } from '../../bytes.ts';
import { type BytePath, isPlainName } from '../../tree/names.ts';
import { tooManyUnread } from '../listing.ts';
import { MAX_SPECIALS, MAX_UNREAD, protocolError, type Scan } from '../remote.ts';
import { parseJson } from './session.ts';

const MAX_FACTS_BYTES = 16 << 20;

const isPath = (path: unknown): path is BytePath =>
  typeof path === 'string' && path.length <= 1 << 16 && path.split('/').every(isPlainName);
const isUnread = (item: unknown): boolean =>
  Array.isArray(item) && isPath(item[0]) && (item[1] === 'unreadable' || item[1] === 'too-deep');
const isOwner = ([number, name]: [string, unknown]): boolean =>
  /^\d{1,10}$/.test(number) && typeof name === 'string' && name.length <= 256;

// Lists stop at their first bad item: a schema would build a complaint about each of millions.
const listOf = <Item>(isItem: (item: unknown) => boolean): z.ZodType<Item[]> =>
  z.custom<Item[]>((list) => Array.isArray(list) && list.every(isItem));
export const ownerNames = z.custom<Record<string, string>>(
  (names) =>
    typeof names === 'object' &&
    names !== null &&
    !Array.isArray(names) &&
    Object.entries(names).every(isOwner),
);

const factsSchema = z.object({
  clock: z.string().regex(/^\d{1,20}$/),
  rootPath: z
    .string()
    .max(1 << 16)
    .transform((path) => path as BytePath),
  volumes: z.string().max(64),
  holes: z.number().nonnegative(),
  users: ownerNames,
  groups: ownerNames,
  unread: listOf<[BytePath, Scan['unread'][number]['cause']]>(isUnread),
  specials: listOf<BytePath>(isPath),
});

/** All that a scan says besides the tree. */
export function readFacts(answer: ByteReader): Omit<Scan, 'root'> {
  const length = answer.u32();
  if (length > MAX_FACTS_BYTES) throw protocolError('over 16 MiB of notes on its tree');
  const { unread, specials, ...facts } = parseJson(factsSchema, answer.bytes(length));
  if (unread.length > MAX_UNREAD) throw tooManyUnread();
  return {
    ...facts,
    unread: unread.map(([path, cause]) => ({ path, cause })),
    specials: specials.slice(0, MAX_SPECIALS),
  };
}
