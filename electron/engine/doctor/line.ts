// The round trip and the speed. Both only read.
import { formatBytes } from '#shared/format.ts';
import type { Meter } from '../meter.ts';
import type { ServerRemote } from '../remote/remote.ts';
import { measure } from '../setup/measure.ts';
import type { LocatedFile } from '../tree/entry.ts';
import { ROOT } from '../tree/names.ts';
import { Abandoned, type Bound, within } from './bounds.ts';
import type { Outcome } from './sheet.ts';
import type { Glance } from './source.ts';

const LARGEST_SAMPLE_BYTES = 8 << 20;
const ENOUGH_BYTES = 1 << 20;
const LEAST_BYTES = 64 << 10;
const MOST_WIDENINGS = 6;
const ROUND_TRIPS = 3;

/** Looking again at the source's own folder costs SFTP one request, even where it holds no file. */
const THE_ROOT = { path: ROOT, entry: { name: ROOT } } as LocatedFile;

/** The quickest of a few requests that need no work. */
export async function timeRoundTrip(remote: ServerRemote): Promise<number> {
  let least = Infinity;
  for (let count = 0; count < ROUND_TRIPS; count++) {
    const began = performance.now();
    await (remote.computer?.hashGroups([]) ?? remote.refresh([THE_ROOT]));
    least = Math.min(least, performance.now() - began);
  }
  return Math.ceil(least);
}

/** Null if too little could be found and read. */
async function sampleRate(remote: ServerRemote, glance: Glance, until: number): Promise<number | null> {
  for (let rounds = 0; rounds < MOST_WIDENINGS && performance.now() < until; rounds++)
    if (glance.selection.kept.bytes >= ENOUGH_BYTES || !(await glance.widen())) break;
  const { selection } = glance;
  if (selection.kept.bytes < LEAST_BYTES) return null;
  return (await measure(remote, selection, LARGEST_SAMPLE_BYTES)).bytesPerSecond;
}

/** After a warning a read may still be under way, so `remote` is good only for closing. */
export async function timeSpeed(
  remote: ServerRemote,
  glance: Glance,
  meter: Meter,
  bound: Bound,
): Promise<Outcome & { bytesPerSecond: number | null }> {
  const bytesBefore = meter.wireBytes();
  const searchUntil = performance.now() + (bound.seconds * 1000) / 3;
  const rate = await within(bound, meter, () => sampleRate(remote, glance, searchUntil));
  if (rate instanceof Abandoned) {
    return {
      bytesPerSecond: null,
      state: 'warning',
      detail: `The test was stopped unfinished, after ${rate.cost}.`,
      remedy: 'The line or the server is very slow or busy. Test again when it is quiet.',
    };
  }
  if (rate === null) {
    const detail = 'Not measured: too little was found to read near the top of the source.';
    return { bytesPerSecond: null, state: 'note', detail };
  }
  const limit = meter.limit();
  const held = limit ? `, under a limit of ${formatBytes(limit)}/s` : '';
  const detail = `About ${formatBytes(rate)}/s for this source's files${held}. The test moved ${formatBytes(meter.wireBytes() - bytesBefore)}.`;
  return { bytesPerSecond: rate, state: 'fine', detail };
}
