// The long run is `npm run soak`. This one plays each kind of episode once, and measures nothing.
import { expect, test } from 'vitest';
import { EPISODES } from './episodes.ts';
import { inThisProcess } from './host.ts';
import { soak } from './soak.ts';

test('through changes, cuts, kills and full disks, every kept snapshot is what the server held', async () => {
  const episodes = Object.keys(EPISODES);
  const counts = await soak({
    seed: '1',
    openHost: inThisProcess,
    syncs: Infinity,
    mirrors: ['helper'],
    episodes,
  });
  // A fault that is set for too late never strikes, and would prove nothing.
  const endings = ['killed', 'cancelled', 'connection-lost', 'disk-full', 'held', 'incomplete'];
  for (const what of [...endings.map((ending) => `endings: ${ending}`), 'restores of partial snapshots'])
    expect(counts[what], what).toBeGreaterThan(0);
});
