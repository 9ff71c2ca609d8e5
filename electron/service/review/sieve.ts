// Filters a plan's rows, and counts where they lie.
import { type Facet, FACETS, type ReviewCounts, type ReviewFilter } from '#shared/api/review.ts';
import type { DocketRow } from '#shared/docket.ts';

const MOST_VALUES = 200;

const plain = (text: string): string => text.normalize().toLowerCase();

export function removes({ mirror, server }: DocketRow): boolean {
  return server !== null && (mirror === null || (mirror.kind === 'folder') !== (server.kind === 'folder'));
}

/** Empty for a name that has none, `.gitignore` included. */
function extensionOf(path: string): string {
  const dot = path.lastIndexOf('.');
  return dot > path.lastIndexOf('/') + 1 ? path.slice(dot + 1).toLowerCase() : '';
}

const VALUES: Record<Exclude<Facet, 'folder'>, (row: DocketRow) => string> = {
  verdict: (row) => row.verdict,
  state: (row) => row.decision ?? 'open',
  rule: (row) => row.rule,
  owner: (row) => row.owner,
  type: (row) => extensionOf(row.path),
};

type Test = [part: Facet | 'words', passes: (row: DocketRow) => boolean];

function testsOf(filter: ReviewFilter): Test[] {
  const tests = FACETS.flatMap((facet): Test[] => {
    const wanted = filter[facet];
    if (wanted === undefined) return [];
    if (facet !== 'folder') return [[facet, (row) => VALUES[facet](row) === wanted]];
    const inside = `${wanted}/`;
    return wanted === '' ? [] : [[facet, ({ path }) => path.startsWith(inside)]];
  });
  const words = plain(filter.words ?? '').match(/\S+/g);
  const hasAll = (path: string): boolean => !!words?.every((word) => path.includes(word));
  return words ? [...tests, ['words', ({ path }) => hasAll(plain(path))]] : tests;
}

/** The places in the plan of the rows that pass. */
export function sift(rows: readonly DocketRow[], filter: ReviewFilter): number[] {
  const tests = testsOf(filter);
  const numbers: number[] = [];
  rows.forEach((row, number) => tests.every(([, passes]) => passes(row)) && numbers.push(number));
  return numbers;
}

export function countRows(rows: readonly DocketRow[], filter: ReviewFilter): ReviewCounts {
  const tests = testsOf(filter);
  const tallies = new Map(FACETS.map((facet) => [facet, new Map<string, number>()]));
  const counts = { total: 0, mergeable: 0, removing: 0, replacing: 0 };
  const below = filter.folder ? filter.folder.length + 1 : 0;

  function tally(facet: Facet, row: DocketRow): void {
    const end = facet === 'folder' ? row.path.indexOf('/', below) : 0;
    if (end < 0) return;
    const value = facet === 'folder' ? row.path.slice(0, end) : VALUES[facet](row);
    const values = tallies.get(facet);
    values?.set(value, (values.get(value) ?? 0) + 1);
  }

  for (const row of rows) {
    const failed = tests.filter(([, passes]) => !passes(row));
    const part = failed[0]?.[0];
    if (part === undefined) {
      counts.total++;
      if (row.canMerge) counts.mergeable++;
      if (removes(row)) counts.removing++;
      else if (row.server) counts.replacing++;
      for (const facet of FACETS) tally(facet, row);
    } else if (failed.length === 1 && part !== 'words' && part !== 'folder') tally(part, row);
  }
  const facets = [...tallies].map(([facet, values]) => [
    facet,
    Array.from(values, ([value, count]) => ({ value, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MOST_VALUES),
  ]);
  return { ...counts, facets: Object.fromEntries(facets) as ReviewCounts['facets'] };
}
