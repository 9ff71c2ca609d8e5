// The helper's `watch` operation: one request, answered by reports for as long as the channel lasts.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { RESCAN_CAUSES } from '#shared/unattended.ts';
import { ByteWriter } from '../../bytes.ts';
import { type BytePath, display, fromText } from '../../tree/names.ts';
import type { Rule } from '../../tree/patterns.ts';
import { MAX_DEPTH, protocolError } from '../remote.ts';
import { launch } from './launch.ts';
import type { Pipe } from './remote.ts';
import { parseJson, PROTOCOL_VERSION, Session } from './session.ts';

/** Five paths of 4 KiB, with every byte escaped. */
const MAX_REPORT_BYTES = 128 << 10;
const EXAMPLE_BYTES = 500;
/** The helper sends at most four a second. Reading no faster keeps a flood from taking the service's thread. */
const REPORT_GAP_MS = 100;

const count = z.int().nonnegative();
const example = z.string().transform((path) => display(path.slice(0, EXAMPLE_BYTES) as BytePath));

const reportSchema = z.object({
  round: z.uint32(),
  /** Whether anything that is mirrored has changed since the last report. */
  changed: z.boolean(),
  /** The guarded part of the tree, as it was at the last sync. */
  files: count,
  bytes: z.number().nonnegative(),
  /** Of that, what is nowhere to be found, and what a second look has confirmed as lost. */
  missingFiles: count,
  lostFiles: count,
  lostBytes: z.number().nonnegative(),
  examples: z.array(example).max(5),
  rescan: z.object({ cause: z.enum(RESCAN_CAUSES), seconds: count.max(7 * 86_400) }).nullable(),
});

export type WatchReport = z.infer<typeof reportSchema>;

export interface WatchRequest {
  excludes: Rule[];
  /** Changes to these are reported, but their loss is not counted. `spared` is tried on files alone. */
  scratch: Rule[];
  spared: Rule[];
  maxWatches: number;
}

export interface WatchListener {
  /** `settle` tells the helper that a sync has taken in all that it reported up to that round. */
  report(report: WatchReport, settle: (round: number) => void): void;
  /** Any sign of life. */
  heard?(): void;
}

const json = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

/** Undefined if the helper did not come up. Otherwise it ends only by rejecting, with the reason. */
export async function watchThrough(
  { stream, whyClosed }: Pipe,
  path: string,
  request: WatchRequest,
  listener: WatchListener,
): Promise<undefined> {
  const inbox = (await launch(stream))?.inbox;
  if (!inbox) return undefined;
  const session = new Session(stream, inbox, path, whyClosed);
  const settle = (round: number): void => void stream.write(new ByteWriter().u32(round).view());
  // If this fails, so does the next request.
  session.ask('open', json({ version: PROTOCOL_VERSION, root: fromText(path) }), 0).catch(() => undefined);
  await session.stream('watch', json({ ...request, maxDepth: MAX_DEPTH }), {
    async data(data) {
      if (data.length > MAX_REPORT_BYTES) throw protocolError('an oversized report');
      listener.heard?.();
      if (data.length > 1) listener.report(parseJson(reportSchema, data), settle);
      await sleep(REPORT_GAP_MS);
    },
  });
  throw protocolError('an end to a watch that has none');
}
