import { setTimeout as sleep } from 'node:timers/promises';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { Meter } from '../meter.ts';
import type { Channel, Connection } from '../ssh/connection.ts';
import { BOOTSTRAP } from './helper/launch.ts';
import { HelperRemote, type Pipe } from './helper/remote.ts';
import type { Remote } from './remote.ts';
import { SftpClient } from './sftp/client.ts';
import { SftpRemote } from './sftp/remote.ts';

export type Transport = 'auto' | 'helper' | 'sftp';

const EXIT_WAIT_MS = 5000;

/** Closes a channel, and gives its program a moment to leave. Returns its last complaint, in brackets. */
async function finish(channel: Channel): Promise<string> {
  channel.close();
  const ending = await Promise.race([channel.finished, sleep(EXIT_WAIT_MS, undefined, { ref: false })]);
  const line = ending?.stderr.trim().split('\n').at(-1);
  return line ? ` (${printable(line.slice(0, 200))})` : '';
}

function stopped(program: string, complaint = ''): LifeboatError {
  const message = `The server's ${program} stopped part-way${complaint}; the copy is intact, so try again.`;
  return new LifeboatError('connection-lost', message);
}

/** The helper, or why it could not start. */
export async function startHelper<Helper extends object>(
  connection: Connection,
  start: (pipe: Pipe) => Promise<Helper | undefined>,
): Promise<Helper | string> {
  const channel = await connection.exec(BOOTSTRAP);
  if (!channel) return ' (it runs no commands)';
  const whyClosed = async (): Promise<Error> => {
    const complaint = await finish(channel);
    return connection.failure() ?? stopped('helper', complaint);
  };
  const close = (): Promise<string> => finish(channel);
  return (await start({ stream: channel.stream, whyClosed, close })) ?? (await close());
}

async function startSftp(connection: Connection, path: string, meter: Meter): Promise<Remote> {
  const unavailable = new LifeboatError(
    'sftp-unavailable',
    'The server offers this account no SFTP; ask whoever runs it to enable that, or to install Python 3.',
  );
  const channel = await connection.sftp();
  if (!channel) throw unavailable;
  let started = false;
  const whyClosed = (): Error => connection.failure() ?? (started ? stopped('SFTP service') : unavailable);
  const client = await SftpClient.start(channel.stream, whyClosed);
  channel.stream.on('data', (chunk: Buffer) => (meter.heard += chunk.length));
  started = true;
  return new SftpRemote(client, path, meter, () => finish(channel));
}

export async function openRemote(
  connection: Connection,
  path: string,
  transport: Transport,
  meter: Meter,
): Promise<Remote> {
  if (transport === 'sftp') return startSftp(connection, path, meter);
  const helper = await startHelper(connection, (pipe) => HelperRemote.start(pipe, path, meter));
  if (typeof helper !== 'string') return helper;
  const failure = connection.failure();
  if (failure) throw failure;
  if (transport === 'auto') return startSftp(connection, path, meter);
  throw new LifeboatError(
    'helper-unavailable',
    `The server could not start the helper${helper}; install Python 3.6 or later there, or use --transport sftp.`,
  );
}
