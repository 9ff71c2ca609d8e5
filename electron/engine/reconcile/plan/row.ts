import { type PlanRow, type Rule, RULES, type Version } from '#shared/reconcile.ts';
import { type Hash, sha256 } from '../../hash.ts';
import { isoTime } from '../../time.ts';
import { type Entry, type Located, wholeSeconds } from '../../tree/entry.ts';
import { display } from '../../tree/names.ts';
import { baseOf, type Case, contentOf } from './case.ts';
import { reasonFor } from './reasons.ts';

/** With no digit and no vowel, an id is never a number, a date, a cell or a word. Twenty of these are 80 bits. */
const ID = { letters: 'bcdfghjkmnpqrstx', length: 20 };
/** The most that a `Date` holds. A server can claim any date. */
const MAX_MILLISECONDS = 8.64e15;

/** The names of each tree's owners, by number. */
export type Owners = Record<'mirror' | 'server' | 'base', Record<string, string>>;

function versionOf(item: Located | undefined, users: Record<string, string>): Version | null {
  if (!item) return null;
  const { entry } = item;
  const modified = Math.max(-MAX_MILLISECONDS, Math.min(MAX_MILLISECONDS, Number(entry.mtime / 1_000_000n)));
  return {
    kind: entry.kind,
    size: entry.kind === 'file' ? entry.size : entry.kind === 'link' ? entry.target.length : entry.tree.bytes,
    modifiedAt: isoTime(modified),
    owner: users[entry.uid] ?? String(entry.uid),
  };
}

const ID_SHAPE = new RegExp(`^[${ID.letters}]{${ID.length}}$`);

export const mayBeId = (word: string): boolean => ID_SHAPE.test(word);

export function idFrom(facts: unknown[]): string {
  const digits = sha256(JSON.stringify(facts)).slice(0, ID.length);
  return Array.from(digits, (digit) => ID.letters[parseInt(digit, 16)]).join('');
}

function identityOf(entry: Entry | undefined): string | undefined {
  return (
    contentOf(entry) ?? (entry?.kind === 'file' ? `${entry.size} ${wholeSeconds(entry.mtime)}` : entry?.kind)
  );
}

export function rowOf(
  mirrorId: string,
  item: Case,
  rule: Rule,
  merged: Hash | undefined,
  owners: Owners,
): PlanRow {
  const { verdict } = RULES[rule];
  const versions = [identityOf(item.mirror?.entry), identityOf(item.server?.entry)];
  const [mirror, server] = [versionOf(item.mirror, owners.mirror), versionOf(item.server, owners.server)];
  return {
    id: idFrom([mirrorId, item.path, versions, verdict, merged]),
    path: display(item.path),
    verdict,
    rule,
    reason: reasonFor(rule, item, merged !== undefined),
    mirror,
    server,
    base: versionOf(baseOf(item), owners.base),
    owner: (server ?? mirror)?.owner ?? '',
    canMerge: merged !== undefined,
  };
}
