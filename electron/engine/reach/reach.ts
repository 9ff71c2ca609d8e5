import { LifeboatError } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { Line, type LineOwner } from '../line/line.ts';
import type { Meter } from '../meter.ts';
import type { Registration } from '../mirror/registry.ts';
import type { Settings } from '../mirror/settings.ts';
import { openRemote } from '../remote/open.ts';
import type { ServerRemote } from '../remote/remote.ts';
import type { Connection, ConnectOptions } from '../ssh/connection.ts';
import { sparingServer } from '../ssh/keys/refusals.ts';
import { parseSource } from '../ssh/source.ts';
import { connectOptionsFor } from './own-files.ts';

/** How long a sync that has lost its connection may spend on a new one, to run the command after. */
const TIDY_UP_MS = 15_000;

export interface Route extends LineOwner {
  settings: Pick<Settings, 'source' | 'transport'>;
  registration: LineOwner['registration'] & Pick<Registration, 'sshConfig' | 'beforeSync' | 'afterSync'>;
  /** The fingerprint to accept, if the host is not known yet. */
  hostKey?: string | undefined;
  /** Whether `hostKey` may also stand in for a key that has changed, for this job. */
  mayBeReinstalled?: boolean | undefined;
  /** Kept from one connection of a job to the next: whether the command after has yet to follow the one before. */
  commands?: { open: boolean };
}

async function runOnServer(connection: Connection, command: string | undefined, when: string): Promise<void> {
  if (!command) return;
  const channel = await connection.exec(command);
  channel?.stream.resume().end();
  const { code, stderr } = (await channel?.finished) ?? { code: null, stderr: 'the server runs no commands' };
  if (code === 0) return;
  const words = stderr.trim().split('\n').at(-1)?.slice(0, 200) || `exit code ${code}`;
  const message = `The server command that runs ${when} a sync failed (${words}); mend it, or clear it with "lifeboat set".`;
  throw connection.failure() ?? new LifeboatError('server-command-failed', message);
}

/** Connects, and lends `job` the source tree between the mirror's two server commands. */
export function withSource<Result>(
  route: Route,
  context: Context,
  meter: Meter,
  job: (remote: ServerRemote) => Promise<Result>,
): Promise<Result> {
  return Line.during(route, context, (line) => onLine(line, route, context, meter, job));
}

function signInOptions(
  { registration, hostKey, mayBeReinstalled }: Route,
  { home }: Context,
): ConnectOptions {
  return {
    sshConfig: registration.sshConfig,
    ...connectOptionsFor(home),
    hostKey,
    mayBeReinstalled,
  };
}

/** A connection that keeps to the line's rules and is counted by the meter. The caller closes it. */
export async function dial(line: Line, route: Route, context: Context, meter: Meter): Promise<Connection> {
  const { askSecret, signedIn } = context;
  const source = parseSource(route.settings.source);
  meter.begin('connecting');
  const options = { ...signInOptions(route, context), askSecret };
  const connect = (): Promise<Connection> => line.connect(source, options);
  // Adding a mirror and recovering are done by a person, terminal or not, who must never be made to wait.
  const isByHand = !!askSecret || route.name === undefined || !!route.mayBeReinstalled;
  const connection = signedIn
    ? line.adopt(signedIn)
    : await sparingServer(context.home, source, options, connect, isByHand);
  meter.wireBytes = () => connection.wireBytes();
  meter.limit = () => line.limit;
  return connection;
}

async function onLine<Result>(
  line: Line,
  route: Route,
  context: Context,
  meter: Meter,
  job: (remote: ServerRemote) => Promise<Result>,
): Promise<Result> {
  const { settings, registration, commands = { open: false } } = route;
  const source = parseSource(settings.source);
  const connection = await dial(line, route, context, meter);
  let remote: ServerRemote | undefined;
  const runAfter = (on: Connection): Promise<void> =>
    runOnServer(on, registration.afterSync, 'after').finally(() => (commands.open = !!on.failure()));
  const prepare = async (): Promise<void> => {
    // It may have run already, unheard, so its failure means nothing.
    if (commands.open) await runAfter(connection).catch(() => undefined);
    commands.open = true;
    await runOnServer(connection, registration.beforeSync, 'before');
  };
  const tidyUp = async (): Promise<void> => {
    if (!registration.afterSync) return;
    // The helper holds the tree open, and a file-system snapshot cannot be removed until it lets go.
    await remote?.close();
    if (!connection.failure()) return runAfter(connection);
    // A snapshot left behind by a cancel or a cut link could fail every later command before.
    const second = await line.connect(source, {
      ...signInOptions(route, context),
      signal: AbortSignal.timeout(TIDY_UP_MS),
    });
    await runAfter(second).finally(() => second.close());
  };
  try {
    let result: Result;
    try {
      await meter.excuse(prepare());
      remote = await openRemote(connection, source.path, settings.transport, meter);
      result = await job(remote);
    } catch (error) {
      await meter.excuse(tidyUp()).catch(() => undefined);
      throw error;
    }
    await meter.excuse(tidyUp());
    return result;
  } finally {
    connection.close();
  }
}
