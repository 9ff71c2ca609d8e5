// Sentences about a restore that the command line and the report both use.
import { formatBytes, plural } from './format.ts';
import type { Amount, RestoreReport, ShortfallTally } from './restore.ts';

const SHORTFALLS: Record<ShortfallTally['kind'], string> = {
  owner: 'The owner or group could not be put back',
  mode: 'The mode could not be put back in full',
  date: 'The date could not be put back',
  'hard-link': 'A separate copy stands in for a hard link',
};

export const PARTIAL_SNAPSHOT =
  'That snapshot is one batch of a longer sync, so parts of it are older, or not there yet.';

export const TITLES = {
  differing: 'These are there already and differ, so they were left alone',
  failed: 'These could not be restored',
  unproved: 'These could not be proved',
  unread: 'The sync could not read these, so they are older than the rest, or absent',
  excludes: 'The mirror never held what these patterns exclude',
};

export function describeAmount({ files, bytes }: Amount): string {
  return `${plural(files, 'file')} (${formatBytes(bytes)})`;
}

export function describeProof({ proof }: Pick<RestoreReport, 'proof'>): string {
  if (!proof) return 'Nothing was written, so nothing was proved.';
  const links = proof.links > 0 ? ` ${plural(proof.links, 'link')} had the right target.` : '';
  if (proof.files === 0) return `No file was proved.${links}`;
  const how = proof.method === 'hashed' ? 'hashed on the target' : 'read back over SFTP and hashed here';
  return `Proved by SHA-256: ${describeAmount(proof)}, ${how}.${links}`;
}

export function describeShortfall({ kind, count }: ShortfallTally): string {
  return `${SHORTFALLS[kind]} on ${plural(count, 'path')}`;
}

export function describeOtherAttributes(count: number): string {
  return `${plural(count, 'file')} with the right content kept another mode or date; --overwrite puts those back.`;
}

/** As it would be typed into a shell. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function undoCommand({ name, target }: RestoreReport, id: string): string {
  return `lifeboat restore ${quoted(name)} ${quoted(target)} --at ${id} --overwrite`;
}
