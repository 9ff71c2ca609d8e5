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

/** What one overwrite or apply saved. */
export function describeSaved(amount: Amount): string {
  return amount.files > 0 ? describeAmount(amount) : 'only modes, dates and owners';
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

/** What was there already, and is not quite as the mirror has it. */
export function describeKept({ otherAttributes, otherFolderModes, otherOwners }: RestoreReport): string[] {
  const kept = [
    otherAttributes && `${plural(otherAttributes, 'file')} with the right content kept another mode or date`,
    otherFolderModes && `${plural(otherFolderModes, 'folder')} kept another mode`,
    otherOwners && `${plural(otherOwners, 'path')} kept another owner or group`,
  ];
  return kept.filter(Boolean).map((what) => `${what}; --overwrite puts those back.`);
}

export function describeReset(count: number): string {
  return `The mode, date or owner was put back on ${plural(count, 'path')}.`;
}

export function describeRefusal(refusal: string): string {
  return `The real run would be refused. ${refusal}`;
}

export function ownerAdvice({ shortfalls }: RestoreReport): string[] {
  return shortfalls.some(({ kind }) => kind === 'owner')
    ? ['To put owners back, restore with --overwrite as root, once their accounts exist on the target.']
    : [];
}

/** As it would be typed into a shell. */
export function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function undoCommand({ name, target, connectFlags = [] }: RestoreReport, id: string): string {
  return `lifeboat restore ${[name, target, ...connectFlags].map(quoted).join(' ')} --at ${id} --overwrite`;
}
