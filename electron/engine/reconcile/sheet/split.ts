// Shares a plan's rows out into sheets. Pure.
import type { DocketRow } from '#shared/docket.ts';
import { groupBy } from '../../collections.ts';
import { ownerOf } from './format.ts';

/** A folder with more rows than this, and with most of the plan, is shared out by its subfolders. */
const ROWS_FOR_ONE = 500;
const MAX_SHEETS = 100;
const MAX_NAME_LENGTH = 50;
const TOP = '.';
const OTHERS = 'all others';

export type SplitBy = 'folder' | 'owner';

export interface Share {
  part: string;
  fileName: string;
  rows: DocketRow[];
}

type Group = [part: string, rows: DocketRow[]];

function byFolder(rows: DocketRow[], total: number, depth = 1): Group[] {
  const folderOf = ({ path }: DocketRow): string =>
    path.split('/').slice(0, -1).slice(0, depth).join('/') || TOP;
  return [...groupBy(rows, folderOf)].flatMap(([folder, inside]): Group[] => {
    const isMost = inside.length === total || inside.length > Math.max(ROWS_FOR_ONE, total / 2);
    const mayGoDeeper = folder !== TOP && folder.split('/').length === depth;
    return isMost && mayGoDeeper ? byFolder(inside, total, depth + 1) : [[folder, inside]];
  });
}

/** The groups with the least to review share a sheet. */
function limit(groups: Group[]): Group[] {
  if (groups.length <= MAX_SHEETS) return groups;
  const ranked = groups
    .map((group) => ({ group, review: group[1].filter(({ verdict }) => verdict === 'review').length }))
    .sort((a, b) => b.review - a.review || b.group[1].length - a.group[1].length)
    .map(({ group }) => group);
  return [
    ...ranked.slice(0, MAX_SHEETS - 1),
    [OTHERS, ranked.slice(MAX_SHEETS - 1).flatMap(([, rows]) => rows)],
  ];
}

export function shareOut(rows: readonly DocketRow[], by: SplitBy): Share[] {
  const groups = by === 'owner' ? [...groupBy(rows, ownerOf)] : byFolder([...rows], rows.length);
  const taken = new Set<string>();
  return limit(groups).map(([part, inside]) => {
    const letters = [...part.normalize().replace(/[^\p{L}\p{N}_]+/gu, '-')].slice(-MAX_NAME_LENGTH);
    // The prefix keeps it from being a device on Windows, and some disks cannot tell letter case.
    const stem = `${by}-${letters.join('').replace(/^-|-$/g, '') || 'top'}`;
    let name = stem;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${stem}-${count}`;
    taken.add(name.toLowerCase());
    return { part, fileName: `${name}.csv`, rows: inside };
  });
}
