// The pacer and its back-off, on a simulated line: one queue that drains at the line's speed, and a fixed delay.
import { expect, test } from 'vitest';
import { BackOff, TARGET_QUEUE_MS } from './back-off.ts';
import { type Pace, Pacer, TICK_MS } from './pacer.ts';

const K = 1024;
const OVERHEAD = 40;
const AUTO = { limit: null, backOff: true };
const LINES = {
  isdn: { speed: 16_000, rtt: 60 },
  dsl: { speed: 1e6, rtt: 80 },
  fibre: { speed: 12e6, rtt: 8 },
  satellite: { speed: 2.5e6, rtt: 600 },
};

function simulate(pace: Pace, { speed, rtt }: { speed: number; rtt: number }) {
  const events = new Map<number, (() => void)[]>();
  const later = (ms: number, event: () => void) => {
    const at = now + Math.max(1, Math.round(ms));
    events.set(at, [...(events.get(at) ?? []), event]);
  };
  let [now, wire, promised, unused, busyUntil] = [0, 0, 0, 0, 0];
  /** `other` is a second flow in bytes a second, which never slows down. `standing` is a queue that others keep. */
  const world = { pace, rtt, other: 0, standing: 0, serverIdle: false, uploading: false, uploaded: 0 };
  const queue = (bytes: number) => (busyUntil = Math.max(busyUntil, now) + (bytes * 1000) / speed) - now;
  const down = (bytes: number, arrived: () => void) =>
    later(queue(bytes + OVERHEAD) + world.standing + world.rtt / 2, () => {
      wire += bytes + OVERHEAD;
      arrived();
    });
  const up = (arrived: () => void) => {
    wire += OVERHEAD;
    later(world.rtt / 2, arrived);
  };
  const valve = {
    promised: () => promised,
    grant(bytes: number) {
      promised += bytes;
      up(() => (unused += bytes));
    },
    release(bytes: number) {
      if (!world.uploading) return 0;
      wire += bytes + OVERHEAD;
      world.uploaded += bytes;
      return bytes;
    },
  };
  const link = { bytes: () => wire, valves: () => [valve], ping: (answered) => up(() => down(0, answered)) };
  const pacer = new Pacer(pace, link, { at: 0, bytes: 0 }, () => now);

  function run(seconds: number) {
    const [before, waits] = [wire, [] as number[]];
    pacer.pace = world.pace;
    for (const end = now + seconds * 1000; now < end; now++) {
      for (const event of events.get(now) ?? []) event();
      events.delete(now);
      while (unused > 0 && !world.serverIdle) {
        const bytes = Math.min(unused, 32 * K);
        unused -= bytes;
        down(bytes, () => (promised -= bytes));
      }
      if (now % TICK_MS > 0) continue;
      pacer.tick();
      waits.push(queue((world.other * TICK_MS) / 1000));
    }
    return {
      rate: (wire - before) / seconds,
      wait: waits.sort((a, b) => a - b)[Math.floor(waits.length * 0.95)],
    };
  }
  return { world, run };
}

function expectNear(rate: number, wanted: number, share: number) {
  expect(Math.abs(rate / wanted - 1), `${rate} for ${wanted}`).toBeLessThan(share);
}

test.each([
  [K, 'isdn'],
  [16 * K, 'dsl'],
  [500 * K, 'dsl'],
  [500 * K, 'satellite'],
  [5120 * K, 'fibre'],
] as const)('a limit of %i holds on %s', (limit, line) => {
  const { run } = simulate({ limit, backOff: false }, LINES[line]);
  expect(run(2).rate).toBeLessThan(limit * 1.02);
  expectNear(run(limit === K ? 60 : 6).rate, limit, 0.04);
});

test('a minute of waiting for the server earns no burst, and costs no bytes', () => {
  const { world, run } = simulate({ limit: 100 * K, backOff: false }, LINES.dsl);
  world.serverIdle = true;
  run(5);
  expect(run(60).rate).toBe(0);
  world.serverIdle = false;
  expectNear(run(3).rate, 100 * K, 0.1);
});

test('the directions share one limit, and neither starves', () => {
  const { world, run } = simulate({ limit: 100 * K, backOff: false }, LINES.dsl);
  world.uploading = true;
  expectNear(run(10).rate, 100 * K, 0.04);
  expectNear(world.uploaded / 10, 50 * K, 0.6);
  world.serverIdle = true;
  expectNear(run(10).rate, 100 * K, 0.04);
});

test('a limit that falls is kept within seconds, without a long silence to pay for the old one', () => {
  const { world, run } = simulate({ limit: 2000 * K, backOff: false }, LINES.satellite);
  run(5);
  world.pace = { limit: 16 * K, backOff: false };
  run(3);
  expectNear(run(5).rate, 16 * K, 0.1);
});

test.each(Object.entries(LINES))(
  'backing off fills an idle %s line, and keeps its queue short',
  (_, line) => {
    const { run } = simulate(AUTO, line);
    run(15);
    const { rate, wait } = run(120);
    expect(rate / line.speed).toBeGreaterThan(0.9);
    // On the slowest line, the smallest window alone takes longer than the target.
    expect(wait).toBeLessThan(Math.max(2 * TARGET_QUEUE_MS, (4 * K * 1000) / line.speed));
  },
);

test.each(['dsl', 'fibre', 'satellite'] as const)(
  'on %s it makes room for a call, and takes it back',
  (name) => {
    const { speed } = LINES[name];
    const { world, run } = simulate(AUTO, LINES[name]);
    run(15);
    world.other = 0.6 * speed;
    run(15);
    const { rate, wait } = run(25);
    expect(wait).toBeLessThan(2 * TARGET_QUEUE_MS);
    expectNear(rate, 0.4 * speed, 0.2);
    world.other = 0;
    run(10);
    expect(run(10).rate / speed).toBeGreaterThan(0.85);
  },
);

test('it all but stops while others keep the queue full', () => {
  const { world, run } = simulate(AUTO, LINES.dsl);
  run(10);
  world.standing = 200;
  run(5);
  const { rate } = run(10);
  expect(rate).toBeGreaterThan(1000);
  expect(rate).toBeLessThan(0.02 * LINES.dsl.speed);
});

test('its own queue never comes to pass for the empty line, and a longer route in time does', () => {
  const { world, run } = simulate(AUTO, LINES.dsl);
  run(10);
  const { wait } = run(30);
  run(11 * 60);
  expect(run(30).wait).toBeLessThan(1.1 * wait);
  world.rtt = 300;
  run(11 * 60);
  expect(run(60).rate / LINES.dsl.speed).toBeGreaterThan(0.9);
});

test('a pause of this process is not taken for a queue', () => {
  const windowAfter = (unheeded: number) => {
    const backOff = new BackOff();
    backOff.observe({ at: 0, milliseconds: 600, unheeded: 0, carried: 0 });
    for (const at of [1000, 2000]) backOff.observe({ at, milliseconds: 900, unheeded, carried: 0 });
    return backOff.window;
  };
  expect([windowAfter(300), windowAfter(0) < 60_000]).toEqual([60_000, true]);
});

test('backing off keeps to a limit too', () => {
  const { run } = simulate({ limit: 200 * K, backOff: true }, LINES.dsl);
  run(3);
  expectNear(run(10).rate, 200 * K, 0.04);
});
