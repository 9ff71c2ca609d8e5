import type { Context } from '../context.ts';
import { Line } from '../line/line.ts';
import type { Meter } from '../meter.ts';
import { dial, type Route } from '../reach/reach.ts';
import { openOver, type Transport } from '../remote/open.ts';
import { expandHome } from '../remote/sftp/home.ts';
import type { Connection } from '../ssh/connection.ts';
import { parseSource } from '../ssh/source.ts';
import { type BytePath, fromText } from '../tree/names.ts';
import { WRITER } from './helper/program.ts';
import { HelperTarget } from './helper/target.ts';
import { LocalTarget } from './local/target.ts';
import { SftpTarget } from './sftp/target.ts';
import type { Target } from './target.ts';

/** An absolute path on this computer, less the mirror's own folder `keepOut`; or the `source` of a route. */
export type Place = { folder: string; keepOut?: BytePath | undefined } | Route;

export function openTarget(
  connection: Connection,
  path: string,
  transport: Transport,
  meter: Meter,
): Promise<Target> {
  return openOver<Target>(connection, transport, meter, {
    program: WRITER,
    helper: (pipe) => HelperTarget.start(pipe, path, meter),
    sftp: async (requests, close) => new SftpTarget(requests, await expandHome(requests, path), meter, close),
  });
}

/** Lends `job` a tree to write to. A route's server commands are not run: they serve reading a snapshot. */
export async function withTarget<Result>(
  place: Place,
  context: Context,
  meter: Meter,
  job: (target: Target) => Promise<Result>,
): Promise<Result> {
  if ('folder' in place) return job(new LocalTarget(fromText(place.folder), meter, place.keepOut));
  const { source, transport } = place.settings;
  return Line.during(place, context, async (line) => {
    const connection = await dial(line, place, context, meter);
    try {
      return await job(await openTarget(connection, parseSource(source).path, transport, meter));
    } finally {
      connection.close();
    }
  });
}
