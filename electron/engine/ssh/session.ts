import ssh2, { type Client, type ClientCallback, type NextAuthHandler } from 'ssh2';
import { LifeboatError } from '#shared/errors.ts';
import { offerAlgorithms } from './algorithms.ts';
import { adoptChannel } from './channel.ts';
import type { HostSettings } from './config.ts';
import type { Channel, Connection, ConnectOptions } from './connection.ts';
import { cancelled, cannotAgree, passwordExpired, wentSilent } from './failures.ts';
import { HostKeyCheck } from './host-key.ts';
import { closerOfLastChannel, endQuietly } from './internals.ts';
import { takeShortcuts } from './shortcuts.ts';
import { SignIn } from './sign-in.ts';
import { DEFAULT_SILENCE_MS, PINGS_IN_A_SILENCE } from './silence.ts';
import { Throttle } from './throttle.ts';
import { SOFTWARE, type Wire } from './wire.ts';

/** `level` is where ssh2 met it, `code` a server's reason for hanging up, `reason` its reason to open no channel. */
type Ssh2Error = Error & { level?: string; code?: unknown; reason?: unknown };

/** Checks the host key and signs in. Whatever goes wrong, now or later, closes the wire with its reason. */
export function handshake(wire: Wire, settings: HostSettings, options: ConnectOptions): Promise<Client> {
  const client = new ssh2.Client();
  const hostKeys = new HostKeyCheck(settings, options);
  const signIn: SignIn = new SignIn(settings, options, () => wire.close(signIn.refusal()));
  const silenceMs = options.silenceMs ?? DEFAULT_SILENCE_MS;
  let stage: 'agreeing' | 'signing-in' | 'ready' = 'agreeing';

  client.once('handshake', () => {
    stage = 'signing-in';
    const unsaved = hostKeys.remember();
    if (unsaved) return wire.close(unsaved);
    options.onStep?.('host-key', hostKeys.describe());
    wire.closeOnSilence(silenceMs, wentSilent(settings), () => signIn.isWaiting);
  });
  client.on('change password', () => wire.close(passwordExpired(settings)));
  client.on('error', (error: Ssh2Error) => {
    // After a key that would not sign, ssh2 goes on to the next.
    if (error.level === 'agent') return;
    if (stage === 'agreeing' && wire.speaksSsh()) wire.close(cannotAgree(settings, error));
    else if (stage === 'signing-in' && typeof error.code === 'number') wire.close(signIn.refusal());
    else wire.drop(error);
  });

  client.connect({
    sock: wire.stream,
    ident: SOFTWARE,
    username: settings.user,
    algorithms: offerAlgorithms(hostKeys.knownTypes(), settings.algorithms, options.compress),
    // The wire keeps the time. Pings only draw bytes from a quiet server: an answer may queue for minutes behind data.
    readyTimeout: 0,
    keepaliveInterval: silenceMs / PINGS_IN_A_SILENCE,
    keepaliveCountMax: Infinity,
    hostVerifier(key: Buffer) {
      const objection = hostKeys.objection(key);
      if (objection) wire.close(objection);
      return !objection;
    },
    authHandler(_methods: unknown, _wasAccepted: unknown, attempt: NextAuthHandler) {
      signIn
        .next()
        .then((method) => (method && wire.isOpen ? attempt(method) : wire.close(signIn.refusal())))
        .catch((error) => wire.close(error instanceof LifeboatError ? error : signIn.refusal()));
    },
  });
  wire.noteGreeting();
  takeShortcuts(client);
  endQuietly(client, () => wire.drop());
  signIn.follow(client);

  return new Promise((resolve, reject) => {
    client.once('ready', () => {
      stage = 'ready';
      options.onStep?.('sign-in', signIn.describe());
      resolve(client);
    });
    void wire.closed.then(() => reject(wire.failure));
  });
}

async function openChannel(
  client: Client,
  wire: Wire,
  throttle: Throttle,
  request: (done: ClientCallback) => void,
): Promise<Channel | undefined> {
  const ask = (): Promise<Channel | Ssh2Error> =>
    new Promise((resolve, reject) => {
      if (!wire.isOpen) return reject(wire.failure ?? cancelled());
      let closeRefused = (): void => undefined;
      request((error, stream) => {
        if (!wire.isOpen) return reject(wire.failure ?? cancelled());
        if (error) {
          // It would take up the only session of a server that allows one.
          closeRefused();
          return resolve(error);
        }
        throttle.adopt(stream);
        resolve(adoptChannel(stream));
      });
      closeRefused = closerOfLastChannel(client);
    });
  let answer = await ask();
  // A server that allows one session at a time frees the last only after it has refused the next.
  if (answer instanceof Error && answer.reason !== undefined) answer = await ask();
  return answer instanceof Error ? undefined : answer;
}

export async function startSession(
  wire: Wire,
  settings: HostSettings,
  options: ConnectOptions,
): Promise<Connection> {
  if (wire.failure) throw wire.failure;
  const client = await handshake(wire, settings, options);
  const throttle = new Throttle(client, wire);
  return {
    client: 'built-in',
    exec: (command) => openChannel(client, wire, throttle, (done) => client.exec(command, done)),
    sftp: () => openChannel(client, wire, throttle, (done) => client.subsys('sftp', done)),
    wireBytes: () => wire.bytes(),
    setPace: (pace) => throttle.setPace(pace),
    failure: () => wire.failure,
    close() {
      client.end();
      wire.close();
    },
  };
}
