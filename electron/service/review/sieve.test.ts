import { expect, test } from 'vitest';
import type { DocketRow } from '#shared/docket.ts';
import { countRows, sift } from './sieve.ts';

const file = { kind: 'file', size: 1, modifiedAt: '', owner: '' } as const;
const row = (path: string, owner: string, more: Partial<DocketRow> = {}): DocketRow => ({
  ...{ id: path, path, owner, verdict: 'review', rule: 'conflict', reason: '', canMerge: false },
  ...{ mirror: file, server: file, base: null, decision: null, applied: false, ...more },
});
const rows = [
  row('art/Café.PNG', 'ana'),
  row('art/sets/a.png', 'ana', { mirror: null }),
  row('art/sets/b.txt', 'bo', { canMerge: true, decision: 'server' }),
  row('art-2/.gitignore', 'ana'),
  row('v1.0/README', 'bo', { verdict: 'keep' }),
];

test.each([
  [{ folder: 'art' }, [0, 1, 2]],
  [{ folder: '' }, [0, 1, 2, 3, 4]],
  [{ type: 'png' }, [0, 1]],
  [{ type: '' }, [3, 4]],
  [{ words: ' CAFE\u0301 art/' }, [0]],
  [{ owner: 'bo', state: 'open' }, [4]],
  [{ verdict: 'review', state: 'server' }, [2]],
])('the filter %j finds rows %j', (filter, numbers) => {
  expect(sift(rows, filter)).toEqual(numbers);
});

test('each facet is counted under the rest of the filter', () => {
  expect(countRows(rows, { folder: 'art', owner: 'ana' })).toMatchObject({
    total: 2,
    removing: 1,
    replacing: 1,
    mergeable: 0,
    facets: {
      owner: [
        { value: 'ana', count: 2 },
        { value: 'bo', count: 1 },
      ],
      folder: [{ value: 'art/sets', count: 1 }],
      type: [{ value: 'png', count: 2 }],
    },
  });
});
