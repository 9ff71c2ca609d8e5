// Stays connected to a mirror's server and passes on what the helper sees. It takes no lock and writes nothing.
import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { OBJECT } from '../guard/git.ts';
import { Line } from '../line/line.ts';
import type { Mirror } from '../mirror/mirror.ts';
import { connectOptionsFor } from '../reach/own-files.ts';
import { type WatchListener, watchThrough } from '../remote/helper/watch.ts';
import { startHelper } from '../remote/open.ts';
import { watchSilence } from '../ssh/silence.ts';
import { parseSource } from '../ssh/source.ts';
import { LITTER } from '../store/litter.ts';
import { Patterns, type Rule } from '../tree/patterns.ts';

/** This spaces SSH's pings 30 s apart. At the usual 12 s, they and their packet headers pass 1 KB a minute. */
const LINK_SILENCE_MS = 120_000;
/** The helper speaks once a minute. One that is stuck on a dead disk must not pass for one with no news. */
const HELPER_SILENCE_MS = 300_000;
/** Each takes about 1 KB of the server's kernel memory. */
const MAX_WATCHES = 200_000;

const unanchored = ({ source }: RegExp): string => source.slice(1, -1);

/** Litter, and the objects that git deletes by the thousand whenever it packs them. */
const SPARED: Rule[] = [`(?:.*/)?(?i:${unanchored(LITTER)})`, unanchored(OBJECT)].map((expression) => ({
  expression,
  negated: false,
  foldersOnly: false,
}));

function needsHelper(cause: string): LifeboatError {
  return new LifeboatError(
    'helper-unavailable',
    `Live watch needs Lifeboat's helper on the server, ${cause}.`,
  );
}

function refuseIfUnwatchable({ settings, registration }: Pick<Mirror, 'settings' | 'registration'>): void {
  if (settings.transport === 'sftp')
    throw needsHelper('and this mirror is set to use SFTP alone; change that, or switch live watch off');
  // Such commands make a snapshot or a dump, which would look like news, and then like a wipe, at every sync.
  if (registration.beforeSync || registration.afterSync) {
    throw new LifeboatError(
      'usage',
      'Live watch cannot follow a source that server commands prepare for each sync; clear those commands, or switch live watch off.',
    );
  }
}

/** Ends only by rejecting: with `cancelled` once the signal is aborted. */
export async function watchSource(
  mirror: Pick<Mirror, 'settings' | 'registration'>,
  context: Context,
  listener: WatchListener,
  maxWatches = MAX_WATCHES,
): Promise<never> {
  refuseIfUnwatchable(mirror);
  // Its few bytes are counted. Pacing them would keep a timer busy all day, for nothing.
  const unpaced = { ...context, limit: Infinity };
  return Line.during(mirror, unpaced, (line) => watchOn(line, mirror, context, listener, maxWatches));
}

async function watchOn(
  line: Line,
  { settings, registration }: Pick<Mirror, 'settings' | 'registration'>,
  { home, askSecret }: Context,
  listener: WatchListener,
  maxWatches: number,
): Promise<never> {
  const source = parseSource(settings.source);
  const excludes = new Patterns(settings.excludes).rules;
  const request = { excludes, scratch: new Patterns(settings.scratch).rules, spared: SPARED, maxWatches };
  const connection = await line.connect(source, {
    sshConfig: registration.sshConfig,
    ...connectOptionsFor(home),
    silenceMs: LINK_SILENCE_MS,
    askSecret,
  });

  let messages = 0;
  let stuck: LifeboatError | undefined;
  const silence = watchSilence(
    () => messages,
    HELPER_SILENCE_MS,
    () => {
      stuck = new LifeboatError('connection-lost', "The server's helper stopped answering; check its disks.");
      connection.close();
    },
  );
  try {
    const complaint = await startHelper<never>(connection, (pipe) =>
      watchThrough(pipe, source.path, request, { report: listener.report, heard: () => messages++ }),
    );
    throw (
      connection.failure() ??
      needsHelper(
        `which could not start${complaint}; allow commands and install Python 3.6 or later there, or switch live watch off`,
      )
    );
  } catch (error) {
    throw stuck ?? error;
  } finally {
    silence.stop();
    connection.close();
  }
}
