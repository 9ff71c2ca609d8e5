import { LifeboatError } from '#shared/errors.ts';
import { ON_WINDOWS } from '../../disk/system.ts';
import type { Connection, ConnectOptions, SshTarget } from '../connection.ts';
import { cancelled, lost, wentSilent } from '../failures.ts';
import { masterOf } from '../route/master.ts';
import { DEFAULT_SILENCE_MS, PINGS_IN_A_SILENCE, watchSilence } from '../silence.ts';
import { ControlSocket } from './control-socket.ts';
import type { NeedsOpenSsh } from './handover.ts';
import { describeHost, type Host, NoSsh } from './host.ts';
import type { RunOptions } from './run.ts';
import { SeparateConnection } from './separate-connection.ts';
import { SharedConnection } from './shared-connection.ts';
import { signIn } from './sign-in.ts';
import { Tally } from './tally.ts';

const HELLO_WAIT_MS = 5000;

/** A master that the user has running has signed in already, and is left running. */
async function borrowMaster(
  { settings }: Host,
  options: RunOptions,
  tally: Tally,
): Promise<Connection | undefined> {
  const master = await masterOf(settings, options);
  if (!master) return undefined;
  const socket = new ControlSocket(master);
  const patience = watchSilence(
    () => socket.bytesRead,
    HELLO_WAIT_MS,
    () => socket.close(),
  );
  if (!(await socket.opened.finally(() => patience.stop()))) return undefined;

  const { signal, silenceMs = DEFAULT_SILENCE_MS } = options;
  const cancel = (): void => connection.end(cancelled());
  const connection: SharedConnection = new SharedConnection(socket, tally, () => {
    watch.stop();
    clearInterval(pings);
    signal?.removeEventListener('abort', cancel);
  });
  let excuses = 0;
  const heard = (): number => socket.bytesRead + (connection.isIdle ? ++excuses : excuses);
  const watch = watchSilence(heard, silenceMs, () => connection.end(wentSilent(settings)));
  const pings = setInterval(
    () => connection.isIdle || connection.ping(() => undefined),
    silenceMs / PINGS_IN_A_SILENCE,
  );
  void socket.closed.then(() => connection.end(lost(settings)));
  signal?.addEventListener('abort', cancel);
  if (signal?.aborted) cancel();
  for (const step of ['lookup', 'connection', 'host-key', 'sign-in'] as const)
    options.onStep?.(step, 'by the ssh that is already running');
  return connection;
}

async function startMaster(host: Host, options: RunOptions, tally: Tally): Promise<Connection> {
  const run = await signIn(host, { flags: ['-N'], isMaster: true }, options);
  const socket = new ControlSocket(run.bridge.at('master'));
  if (!(await socket.opened)) {
    run.stop();
    throw run.failure();
  }
  const { signal } = options;
  const cancel = (): void => connection.end(cancelled());
  const connection: SharedConnection = new SharedConnection(socket, tally, () => {
    signal?.removeEventListener('abort', cancel);
    run.stop();
  });
  signal?.addEventListener('abort', cancel);
  // ssh logs its reason before it lets go of the socket, but this process may hear of the two in either order.
  void socket.closed.then(() => setTimeout(() => connection.end(run.failure())));
  return connection;
}

async function signInSeparately(host: Host, options: RunOptions, tally: Tally): Promise<Connection> {
  // Nothing runs yet, but a caller counts on hearing of a wrong key or password now.
  const run = await signIn(host, { flags: ['-N'] }, options);
  run.stop();
  return new SeparateConnection(host, options, tally);
}

/** Connects through the system's `ssh`. `why` is what the built-in client could not do, if it was tried. */
export async function connectWithOpenSsh(
  target: SshTarget,
  given: ConnectOptions,
  why: NeedsOpenSsh | undefined,
): Promise<Connection> {
  const host = await describeHost(target, given).catch((error: unknown) => {
    throw error instanceof NoSsh && why ? new LifeboatError(why.code, why.message, why.details) : error;
  });
  const { onStep } = given;
  const tally = new Tally();
  given.onDial?.(() => tally.bytes);
  const options: RunOptions = {
    ...given,
    onStep:
      why && onStep
        ? (step, detail) => onStep(step, step === 'connection' ? `${detail}, for ${why.reason}` : detail)
        : onStep,
    isPortable: ON_WINDOWS || process.env.LIFEBOAT_SSH_MASTER === 'no',
    onRun: (run) => tally.addHandshake(run),
  };
  if (options.isPortable) return signInSeparately(host, options, tally);
  return (await borrowMaster(host, options, tally)) ?? startMaster(host, options, tally);
}
