// Measures limits and backing off on a real sshd, as the relay sees them.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../../electron/engine/ssh/connect.ts';
import { lifeboatAt } from '../rig/lifeboat.ts';
import { LINKS } from '../rig/link.ts';
import { openSite } from '../rig/site.ts';

const K = 1024;
/** A call's 1 Mbit/s, as 2,500 bytes every 20 ms. */
const FRAME = { bytes: 2500, milliseconds: 20 };

const site = await openSite();
const { link } = site;
const percent = (share: number) => `${(share * 100).toFixed(0)}%`;
let runs = 0;

const dial = () =>
  connect({ host: 'studio' }, { sshConfig: site.sshConfig, acceptedHostKeys: site.at('accepted') });

/** What the relay had counted, every 20 ms. */
async function sampled(work: () => Promise<unknown>) {
  link.reset();
  const samples: { at: number; bytes: number }[] = [];
  const sample = () => samples.push({ at: performance.now() / 1000, bytes: link.total() });
  const timer = setInterval(sample, 20);
  await work();
  clearInterval(timer);
  sample();
  return samples;
}

function upload(bytes: number, limit: number) {
  return sampled(async () => {
    const connection = await dial();
    connection.setPace({ limit, backOff: false });
    const channel = await connection.exec('cat >/dev/null');
    channel?.stream.resume().end(randomBytes(bytes));
    await channel?.finished;
    connection.close();
  });
}

/** Copies one file of noise to a new mirror. */
async function copy(
  shape: keyof typeof LINKS,
  transport: string,
  bytes: number,
  limit: string,
  beside = async () => {},
) {
  const lifeboat = lifeboatAt(site, `home-${++runs}`);
  fs.writeFileSync(site.at('tree', 'noise'), randomBytes(bytes));
  link.shape = LINKS.open;
  const place = [`studio:${site.tree}`, site.at(`copy-${runs}`), '--ssh-config', site.sshConfig];
  await lifeboat.must('add', 'film', ...place, '--transport', transport);
  link.shape = LINKS[shape];
  const samples = await sampled(() =>
    Promise.all([lifeboat.must('sync', 'film', '--limit', limit), beside()]),
  );
  fs.rmSync(site.at(`copy-${runs}`), { recursive: true });
  return samples;
}

type Samples = Awaited<ReturnType<typeof copy>>;

function rateBetween(samples: Samples, fromShare: number, toShare: number) {
  const total = samples[samples.length - 1].bytes;
  const first = samples.findLast(({ bytes }) => bytes <= total * fromShare) ?? samples[0];
  const last = samples.find(({ bytes }) => bytes >= total * toShare) ?? first;
  return (last.bytes - first.bytes) / (last.at - first.at);
}

function busiest(samples: Samples, seconds: number) {
  const rates = samples.flatMap((first) => {
    const last = samples.find(({ at }) => at >= first.at + seconds);
    return last ? (last.bytes - first.bytes) / (last.at - first.at) : [];
  });
  return Math.max(...rates);
}

async function measureLimits() {
  const cases = [
    ['open', 16 * K],
    ['open', 500 * K],
    ['open', 5120 * K],
    ['dsl', 500 * K],
    ['satellite', 500 * K],
  ] as const;
  for (const [shape, rate] of cases) {
    for (const transport of ['helper', 'sftp', ...(shape === 'open' ? ['upload'] : [])]) {
      const samples = await (transport === 'upload'
        ? upload(6 * rate, rate)
        : copy(shape, transport, 6 * rate, String(rate)));
      const [whole, middle, peak] = [
        rateBetween(samples, 0, 1),
        rateBetween(samples, 0.2, 0.95),
        busiest(samples, 3),
      ];
      console.log(
        `${shape} ${transport} ${rate / K}K: whole connection ${percent(whole / rate)}, while copying ${percent(middle / rate)}, busiest 3 s ${percent(peak / rate)}`,
      );
    }
  }
}

/** For 12 s of the copy, asks for frames on a second connection through the same relay, and notes how late each is. */
async function call(delays: number[]) {
  const underWay = new Promise<void>((resolve) => link.after(100 * K, resolve));
  const connection = await dial();
  const script = `import os\nwhile os.read(0, 1): os.write(1, bytes(${FRAME.bytes}))`;
  const channel = await connection.exec(`python3 -c '${script}'`);
  if (!channel) throw new Error('The server runs no commands.');
  const askedAt: number[] = [];
  let received = 0;
  channel.stream.on('data', ({ length }) => {
    for (received += length; received >= FRAME.bytes; received -= FRAME.bytes)
      delays.push(performance.now() - askedAt[delays.length] - link.shape.rtt);
  });
  await underWay;
  const timer = setInterval(() => {
    askedAt.push(performance.now());
    channel.stream.write('.');
  }, FRAME.milliseconds);
  await sleep(12_000);
  clearInterval(timer);
  await once(channel.stream.end(), 'end');
  connection.close();
}

async function measureBackingOff() {
  for (const [shape, limit] of [
    ['dsl', 'none'],
    ['dsl', 'auto'],
    ['satellite', 'auto'],
  ] as const) {
    const line = LINKS[shape].down / 8;
    const alone = await copy(shape, 'helper', 14 * line, limit);
    const delays: number[] = [];
    const shared = await copy(shape, 'helper', 14 * line, limit, () => call(delays));
    const [median, worst] = [0.5, 0.95].map((share) =>
      delays.sort((a, b) => a - b)[Math.floor(delays.length * share)].toFixed(0),
    );
    console.log(
      `${shape} --limit ${limit}: alone ${percent(rateBetween(alone, 0.2, 0.95) / line)} of the line (whole connection ${percent(rateBetween(alone, 0, 1) / line)}); ` +
        `with a call ${percent(rateBetween(shared, 0.2, 0.95) / line)}, and the call queues ${median} ms (95th percentile ${worst} ms)`,
    );
  }
}

try {
  if (process.argv[2] !== 'back-off') await measureLimits();
  if (process.argv[2] !== 'limits') await measureBackingOff();
} finally {
  await site.close();
}
