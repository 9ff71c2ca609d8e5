import { LifeboatError, unlessFaulty } from '#shared/errors.ts';
import { type FleetView, holdsNoReport } from '#shared/fleet.ts';
import { printable } from '#shared/format.ts';
import type { Context } from '../context.ts';
import { typedPath } from '../disk/files.ts';
import { parseMoment } from '../history/when.ts';
import { Meter } from '../meter.ts';
import { policyFor } from '../policy/policy.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { openOver, type Transport } from '../remote/open.ts';
import { connect } from '../ssh/connect.ts';
import type { Source } from '../ssh/source.ts';
import { GATHER, gatherByHelper } from './gather/by-helper.ts';
import { gatherBySftp } from './gather/by-sftp.ts';
import type { Gathered } from './gather/folder.ts';
import { gatherLocally } from './gather/local.ts';
import { SavedReading } from './gather/saved.ts';
import { parsePlace } from './place.ts';
import { viewOf } from './view.ts';

export interface FleetOptions {
  /** A time as a person types it: "2031-03-09 14:30", ISO 8601, or 3h. */
  before?: string | undefined;
  /** These two default to the policy's. */
  minCopies?: number | undefined;
  sshConfig?: string | undefined;
  hostKey?: string | undefined;
  transport?: Transport | undefined;
  /** Connects to nothing, and takes the reports that were kept from the last reading. */
  last?: boolean | undefined;
}

/** The first millisecond that the text covers: before a day is before it began. */
export function parseBefore(typed: string, now: number): number {
  const text = typed
    .trim()
    .replace(/^\d{4}-\d\d-\d\d$/, '$& 0:00')
    .replace(/([T ]\d\d?:\d\d)(?![:\d])/i, '$1:00')
    .replace(/([T ]\d\d?:\d\d:\d\d)(?![.,])/i, '$1.000');
  const time = parseMoment(text, now);
  if (time !== undefined && time >= 0) return time;
  throw new LifeboatError(
    'usage',
    `"${typed}" is not a time; write it like 2031-03-09, "2031-03-09 14:30" or 3h.`,
  );
}

async function gatherFrom(
  place: Source,
  options: FleetOptions & { compress: boolean },
  context: Context,
): Promise<Gathered> {
  const { sshConfig, hostKey, compress, transport = 'auto' } = options;
  const { home, signal, askSecret } = context;
  const connection = await connect(place, {
    ...connectOptionsFor(home),
    sshConfig,
    hostKey,
    compress,
    signal,
    askSecret,
  });
  try {
    return await Meter.during({ home, signal }, (meter) =>
      openOver(connection, transport, meter, {
        program: GATHER,
        helper: (pipe) => gatherByHelper(pipe, place.path),
        sftp: (requests) => gatherBySftp(requests, place.path),
      }),
    );
  } finally {
    connection.close();
  }
}

interface Subject {
  location: string;
  sshConfig: string | undefined;
  saved: SavedReading;
}

function subjectOf(given: string | undefined, options: FleetOptions, home: string): Subject {
  const policy = policyFor(home);
  const location = given ?? policy.fleet;
  if (location === undefined) {
    if (policy.problem) throw new LifeboatError('bad-policy', policy.problem);
    throw new LifeboatError('usage', "No policy here names the fleet's folder; give it, as host:path.");
  }
  const sshConfig = options.sshConfig === undefined ? policy.sshConfig : typedPath(options.sshConfig);
  return { location, sshConfig, saved: new SavedReading(home, location, sshConfig) };
}

async function gather(subject: Subject, options: FleetOptions, context: Context): Promise<Gathered> {
  const { location, sshConfig, saved } = subject;
  if (options.last) {
    const kept = saved.read();
    if (kept) return kept;
    throw new LifeboatError(
      'not-found',
      printable(`No reading of ${location} has been kept on this computer.`),
    );
  }
  const place = parsePlace(location);
  if (typeof place === 'string') return gatherLocally(place);
  // SSH compresses from the start or not at all, and the helper has no need of it.
  const compress = options.transport === 'sftp' || saved.read()?.transport === 'sftp';
  return gatherFrom(place, { ...options, sshConfig, compress }, context);
}

/** When the reading that `last` would show was made. Undefined if none is kept. */
export function lastReadAt(
  given: string | undefined,
  options: FleetOptions,
  home: string,
): string | undefined {
  return unlessFaulty(() => subjectOf(given, options, home).saved.read()?.savedAt);
}

/** `given` is `[user@]host:FOLDER` or a local folder; if undefined, the policy's. */
export async function readFleet(
  given: string | undefined,
  options: FleetOptions,
  context: Context,
): Promise<FleetView> {
  const policy = policyFor(context.home);
  const subject = subjectOf(given, options, context.home);
  const { location } = subject;
  const before = options.before === undefined ? undefined : parseBefore(options.before, Date.now());
  const gathered = await gather(subject, options, context);
  const view = viewOf(gathered, {
    ...{ location, before, now: Date.now() },
    minCopies: options.minCopies ?? policy.minCopies,
    declared: location === policy.fleet ? policy.mirrors.map(({ name }) => name) : [],
  });
  // A folder that was wiped must not take the last good reading with it.
  if (!options.last && view.transport !== 'local' && !holdsNoReport(view))
    subject.saved.replaceWith(gathered);
  return view;
}
