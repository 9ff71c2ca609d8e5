import { expect, test } from 'vitest';
import { DAY, fakeClock, HOUR } from '../history/past.ts';
import { useSite } from '../rig/mirror.ts';

const { addMirror } = useSite();

async function synced() {
  const pass = fakeClock();
  const mirror = await addMirror();
  await mirror.sync();
  return { mirror, pass };
}

test('a stale mirror stays stale when the clock is set back to soon after its sync', async () => {
  const { mirror, pass } = await synced();
  pass(3 * DAY);
  expect(mirror.status().verdict).toBe('stale');
  pass(-3 * DAY + HOUR);
  expect(mirror.status()).toMatchObject({ verdict: 'stale', ageSeconds: 3 * 86_400 });
  expect((await mirror.cli.json('status')).body.mirrors[0].verdict).toBe('stale');
});

test('the age goes on counting from where it was', async () => {
  const { mirror, pass } = await synced();
  for (const [hours, age] of [
    [40, 40],
    [-30, 40],
    [9, 49],
  ]) {
    pass(hours * HOUR);
    expect(mirror.status().ageSeconds).toBe(age * 3600);
  }
  expect(mirror.status().verdict).toBe('stale');
});

test('one sync undoes a clock that ran years ahead', async () => {
  const { mirror, pass } = await synced();
  pass(9000 * DAY);
  expect(mirror.status().verdict).toBe('stale');
  pass(-9000 * DAY + HOUR);
  await mirror.sync();
  expect(mirror.status()).toMatchObject({ verdict: 'fresh', ageSeconds: 0 });
});
