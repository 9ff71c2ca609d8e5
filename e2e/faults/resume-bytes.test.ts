// An interrupted sync and the one that finishes it, against the same sync undisturbed, as the relay counts them.
import { describe, expect, test } from 'vitest';
import { LINKS } from '../rig/link.ts';
import { type TestMirror, TRANSPORTS, useSite } from '../rig/mirror.ts';
import { put } from '../rig/scene.ts';
import { dice } from '../rig/trees.ts';

const { site, addMirror } = useSite();

const MB = 1 << 20;
const LARGE = dice('large').bytes(12 * MB);
const LINE = { down: 160e6, up: 160e6, rtt: 0 };

const WORKLOADS: Record<string, (mirror: TestMirror) => unknown> = {
  'many small files'({ tree }) {
    const roll = dice('small');
    for (let index = 0; index < 3000; index++)
      put(tree, `shot${index % 60}/${roll.bytes(24).toString('hex')}.scn`, roll.bytes(300 + roll.below(400)));
  },
  'one large file': ({ tree }) => put(tree, 'large', LARGE),
  async 'a delta'(mirror) {
    put(mirror.tree, 'large', LARGE);
    await mirror.sync();
    const edited = Buffer.from(LARGE);
    for (let at = 0; at < edited.length; at += MB)
      dice(at)
        .bytes(400_000)
        .copy(edited, at + 1234);
    put(mirror.tree, 'large', edited);
  },
};

/** What is on its way at a fault is lost. On a fast link that is megabytes, so the line is a thin one by then. */
function partWay(whole: number, fault: () => void) {
  const { link } = site();
  link.shape = { ...LINE, down: 16e6 };
  link.after(whole * 0.25, () => (link.shape = { ...LINE, down: 800e3 }));
  link.after(whole * 0.25 + 700_000, () => {
    fault();
    link.shape = LINE;
  });
}

const FAULTS = {
  async cut(mirror: TestMirror, whole: number) {
    partWay(whole, site().link.cut);
    await mirror.sync();
  },
  async SIGKILL(mirror: TestMirror, whole: number) {
    const { child, done } = mirror.cli.start('sync', 'film');
    partWay(whole, () => child.kill('SIGKILL'));
    expect((await done).code).toBe(null);
    await mirror.sync();
  },
};

describe.each(TRANSPORTS)('over %s', (transport) => {
  async function bytesOf(workload: string, run: (mirror: TestMirror) => Promise<unknown>) {
    const { link } = site();
    link.shape = LINKS.open;
    const mirror = await addMirror({ transport });
    await WORKLOADS[workload](mirror);
    link.shape = LINE;
    link.reset();
    await run(mirror);
    expect(mirror.differences()).toEqual([]);
    return { mirror, bytes: link.total() };
  }

  // SFTP has no deltas.
  const workloads = Object.keys(WORKLOADS).filter((name) => transport === 'helper' || name !== 'a delta');
  test.each(workloads)(
    'an interruption in %s costs at most a twentieth more',
    async (workload) => {
      const { mirror: synced, bytes: whole } = await bytesOf(workload, (mirror) => mirror.sync());
      // SFTP cannot confirm an old listing, so a new run pays for its own.
      const relisting = transport === 'sftp' ? (await synced.sync()).wireBytes : 0;
      for (const [name, fault] of Object.entries(FAULTS)) {
        const { bytes } = await bytesOf(workload, (mirror) => fault(mirror, whole));
        const allowed = 1.05 * whole + (name === 'SIGKILL' ? relisting : 0);
        expect.soft(bytes, name).toBeLessThan(allowed);
      }
    },
    120_000,
  );
});
