import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../app/serving.ts';
import { useSite } from '../rig/mirror.ts';
import { dice, write } from '../rig/trees.ts';

const PATIENTLY = { timeout: 120_000 };
const { addMirror } = useSite();

test('a spent budget stops the schedule and the live watch with no failure, and a larger one starts them', async () => {
  const mirror = await addMirror({ everySeconds: 1 });
  write(mirror.tree, 'noise', dice(1).bytes(1e6));
  await mirror.configure((configuration) => {
    configuration.liveWatch = true;
    configuration.line.budgetBytes = 60_000;
  });
  const serving = await serve(mirror.cli);
  onTestFinished(async () => void (await serving.stop()));
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const overview = async () =>
    (await (await fetch(`${serving.address}calls/overview`, request)).json()).value;

  await expect.poll(() => mirror.status().line.waiting?.cause, PATIENTLY).toBe('budget');
  await expect.poll(overview, PATIENTLY).toMatchObject({
    jobs: [],
    watches: { film: { live: null } },
    outlooks: { film: { nextRunAt: mirror.status().line.month.resetsAt, retry: null } },
    mirrors: [{ lastSync: null, ageSeconds: null }],
  });

  await mirror.configure(({ line }) => void (line.budgetBytes = 1e9));
  await expect.poll(() => mirror.status().verdict, PATIENTLY).toBe('fresh');
  await expect
    .poll(overview, PATIENTLY)
    .toMatchObject({ watches: { film: { live: { state: 'notified' } } } });
});
