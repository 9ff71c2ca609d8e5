import type { BaseInfo } from '#shared/reconcile.ts';
import type { Option } from '../ui/Options.svelte';
import { moment } from '../ui/time.ts';

export type BaseKind = 'recorded' | 'folder' | 'snapshot' | 'none';

export function kindOfBase(base: string): BaseKind {
  if (/^b\d+$/.test(base)) return 'recorded';
  if (/^s\d+$/.test(base)) return 'snapshot';
  return base === '' ? 'none' : 'folder';
}

const ALWAYS: Option<BaseKind>[] = [
  { value: 'folder', title: 'I have the backup in a folder', text: 'Exactly as it was put on the server.' },
  {
    value: 'snapshot',
    title: 'It matches an earlier snapshot',
    text: 'For a backup that was sound, only old.',
  },
  {
    value: 'none',
    title: 'I do not know, or there was no backup',
    text: 'Always safe: Lifeboat asks you more often.',
  },
];

export function baseOptions(bases: BaseInfo[]): Option<BaseKind>[] {
  if (bases.length === 0) return ALWAYS;
  const suggested = bases.find((base) => base.suggested);
  const text = suggested
    ? `The listing of ${moment(suggested.takenAt)} is the likeliest to show the backup as it first was: it has the most files that came back, and the least new work.`
    : 'These may be from an earlier hold, so check the date.';
  const badge = suggested && 'Suggested';
  return [{ value: 'recorded', title: 'As Lifeboat recorded it during the hold', text, badge }, ...ALWAYS];
}
