import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Meter } from '../meter.ts';
import type { Channel, Connection } from '../ssh/connection.ts';
import { bootstrap, HELPER } from './helper/launch.ts';
import { HelperRemote, type Pipe } from './helper/remote.ts';
import { NO_SFTP, refusalIn } from './refusal.ts';
import type { ServerRemote } from './remote.ts';
import { SftpClient } from './sftp/client.ts';
import { expandHome } from './sftp/home.ts';
import { SftpRemote } from './sftp/remote.ts';
import { Requests } from './sftp/requests.ts';
import { waitFor } from './waits.ts';

export type Transport = 'auto' | 'helper' | 'sftp';

const NO_ANSWER = "gave no answer, as when one of the account's start-up files waits for input";

/** Closes a channel, and gives its program a moment to leave. Returns its last complaint, in brackets. */
async function finish(channel: Channel): Promise<string> {
  channel.close();
  const ending = await waitFor('exit', channel.finished);
  const line = ending?.stderr.trim().split('\n').at(-1);
  return line ? ` (${printable(line.slice(0, 200))})` : '';
}

/** A confined key has no other way in, so what it refuses is never tried by another transport. */
async function refusalOf(channel: Channel, ifSilent?: string): Promise<LifeboatError | undefined> {
  return refusalIn(await waitFor('exit', channel.finished), ifSilent);
}

function stopped(program: string, complaint = ''): LifeboatError {
  const message = `The server's ${program} stopped part-way${complaint}; the copy is intact, so try again.`;
  return new LifeboatError('connection-lost', message);
}

/** The helper, or why it could not start. */
export async function startHelper<Helper extends object>(
  connection: Connection,
  start: (pipe: Pipe) => Promise<Helper | undefined>,
  program = HELPER,
): Promise<Helper | string> {
  const channel = await connection.exec(bootstrap(program));
  if (!channel) return ' (it runs no commands)';
  const whyClosed = async (): Promise<Error> => {
    const refusal = channel.stream.readable ? undefined : await refusalOf(channel);
    const complaint = await finish(channel);
    return connection.failure() ?? refusal ?? stopped('helper', complaint);
  };
  const close = (): Promise<string> => finish(channel);
  const helper = await start({ stream: channel.stream, whyClosed, close });
  if (helper) return helper;
  const isStuck = channel.stream.readable;
  // Closing first could cut off the exit status of a program that has already left.
  const refusal = isStuck ? undefined : await refusalOf(channel);
  const complaint = await close();
  if (refusal) throw refusal;
  return isStuck ? ` (python3 ${NO_ANSWER})` : complaint;
}

/** How to make the same thing over each transport. */
export interface Openers<Opened> {
  program: string;
  helper: (pipe: Pipe) => Promise<Opened | undefined>;
  sftp: (requests: Requests, close: () => Promise<unknown>) => Opened | Promise<Opened>;
}

/** `noHelper` is why the helper could not start, if that was tried. */
function noSftp(cause: string, noHelper: string | undefined): LifeboatError {
  return new LifeboatError(
    'sftp-unavailable',
    noHelper === undefined
      ? `The server ${cause}; ask whoever runs it to mend that, or use --transport auto.`
      : `The server ${cause}, and could not start the helper${noHelper}; ask whoever runs it for SFTP, or for Python 3.6 or later.`,
  );
}

export async function startSftp<Opened>(
  connection: Connection,
  meter: Pick<Meter, 'heard'>,
  open: Openers<Opened>['sftp'],
  noHelper?: string,
): Promise<Opened> {
  const unavailable = noSftp('offers this account no SFTP', noHelper);
  const channel = await connection.sftp();
  if (!channel) throw unavailable;
  let started = false;
  const whyClosed = (): Error => connection.failure() ?? (started ? stopped('SFTP service') : unavailable);
  const requests = new Requests(channel.stream, whyClosed);
  const answered = requests.ready.then(
    () => true,
    async (error: unknown) => {
      throw (error === unavailable && (await refusalOf(channel, NO_SFTP))) || error;
    },
  );
  if (!(await waitFor('sftp', answered))) requests.beginAgain();
  if (!(await waitFor('sftpAgain', answered))) {
    channel.close();
    throw noSftp(`has an SFTP service that ${NO_ANSWER}`, noHelper);
  }
  channel.stream.on('data', (chunk: Buffer) => (meter.heard += chunk.length));
  started = true;
  return open(requests, () => finish(channel));
}

export async function openOver<Opened extends object>(
  connection: Connection,
  transport: Transport,
  meter: Meter,
  openers: Openers<Opened>,
): Promise<Opened> {
  if (transport === 'sftp') return startSftp(connection, meter, openers.sftp);
  const helper = await startHelper(connection, openers.helper, openers.program);
  if (typeof helper !== 'string') return helper;
  const failure = connection.failure();
  if (failure) throw failure;
  if (transport === 'auto') return startSftp(connection, meter, openers.sftp, helper);
  throw new LifeboatError(
    'helper-unavailable',
    `The server could not start the helper${helper}; install Python 3.6 or later there, or use --transport sftp.`,
  );
}

export function openRemote(
  connection: Connection,
  path: string,
  transport: Transport,
  meter: Meter,
): Promise<ServerRemote> {
  return openOver<ServerRemote>(connection, transport, meter, {
    program: HELPER,
    helper: (pipe) => HelperRemote.start(pipe, path, meter),
    sftp: async (requests, close) =>
      new SftpRemote(new SftpClient(requests), await expandHome(requests, path), meter, close),
  });
}
