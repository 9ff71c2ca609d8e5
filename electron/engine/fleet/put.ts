// Lands one small file in the fleet folder, whole or not at all.
import { randomBytes } from 'node:crypto';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { startSftp } from '../remote/open.ts';
import { refusalIn } from '../remote/refusal.ts';
import { SftpClient, SftpError } from '../remote/sftp/client.ts';
import { expandHome } from '../remote/sftp/home.ts';
import { type Requests, tolerate } from '../remote/sftp/requests.ts';
import { waitFor } from '../remote/waits.ts';
import type { Connection } from '../ssh/connection.ts';
import { ifRefused, SftpWriter } from '../target/sftp/writer.ts';

const HEADING = 'LIFEBOAT REPORT 1';
const KEPT_OUTPUT = 4096;
const WRITE_BYTES = 32 << 10;

/**
 * Standard input holds the heading, the folder, the name and the length, a line each, and then the file. A confined
 * helper knows this command by its heading, and reads the same input instead of running it. Inside its single
 * quotes it holds no quote, backslash, exclamation mark or line break, so sh, csh and fish all read it alike.
 */
export const PUT = `exec sh -c '${[
  `read -r h && [ "$h" = "${HEADING}" ] && IFS= read -r d && IFS= read -r f && read -r n || exit`,
  'say() { echo "LIFEBOAT PUT" $1; exit; }',
  'case $d in /*) ;; "~"*) exit;; *) cd; d=./$d;; esac',
  'mkdir -p "$d" && cd "$d" || say failed',
  '[ -d "./$f" ] && echo "a folder has its name" >&2 && say failed',
  't=./.$f.$$',
  'set -C',
  'cat > "$t" && [ $(wc -c < "$t") -eq "$n" ] && mv -f "$t" "./$f" && say done',
  'rm -f "$t"',
  'say failed',
].join('; ')}'`;

interface Parcel {
  folder: string;
  name: string;
  body: Buffer;
}

function cannotWrite({ folder, name }: Parcel, cause: string): LifeboatError {
  const message = `${name} could not be written to "${folder}" on the server (${cause.slice(0, 200)}); see that this account may write there.`;
  return new LifeboatError('folder-unusable', printable(message));
}

/** False if the account has no shell to do it with. */
async function putByCommand(connection: Connection, parcel: Parcel): Promise<boolean> {
  const channel = await connection.exec(PUT);
  if (!channel) return false;
  const { folder, name, body } = parcel;
  let output = '';
  const heard = new Promise((resolve) => channel.stream.once('end', resolve).once('close', resolve));
  channel.stream.on('data', (chunk: Buffer) => (output = (output + chunk.toString()).slice(-KEPT_OUTPUT)));
  channel.stream.end(Buffer.concat([Buffer.from(`${HEADING}\n${folder}\n${name}\n${body.length}\n`), body]));
  const ending = await waitFor(
    'helper',
    heard.then(() => channel.finished),
  );
  channel.close();
  if (output.includes('LIFEBOAT PUT done')) return true;
  if (output.includes('LIFEBOAT PUT failed'))
    throw cannotWrite(parcel, ending?.stderr.trim().split('\n').at(-1) || 'it arrived cut short');
  const failure = refusalIn(ending) ?? connection.failure();
  if (failure) throw failure;
  return false;
}

async function putBySftp(requests: Requests, { folder, name, body }: Parcel): Promise<void> {
  const [reader, writer] = [new SftpClient(requests), new SftpWriter(requests)];
  const base = await expandHome(requests, folder);
  const path = Buffer.from(`${base}/${name}`);
  const draft = Buffer.from(`${base}/.${name}.${randomBytes(6).toString('hex')}`);
  let handle = await writer.create(draft, 0o666).catch(tolerate('no-such-file'));
  if (!handle) {
    const steps = base.split('/');
    for (const [index] of steps.entries())
      await writer.mkdir(Buffer.from(`${steps.slice(0, index + 1).join('/')}/`), 0o777).catch(ifRefused);
    handle = await writer.create(draft, 0o666);
  }
  try {
    const writes: Promise<void>[] = [];
    for (let at = 0; at < body.length; at += WRITE_BYTES)
      writes.push(writer.write(handle, at, body.subarray(at, at + WRITE_BYTES)));
    await Promise.all([...writes, writer.fsync(handle).catch(ifRefused)]);
    await reader.close(handle);
    if (writer.offers('replace')) return await writer.replace(draft, path);
    // Plain SFTP cannot rename over a file, so for a moment there is none.
    await writer.remove(path).catch(tolerate('no-such-file'));
    await writer.rename(draft, path);
  } catch (error) {
    await writer.remove(draft).catch(() => undefined);
    throw error;
  }
}

async function put(connection: Connection, parcel: Parcel): Promise<void> {
  if (/^\.|[/\p{Cc}]/u.test(parcel.name))
    throw new LifeboatError('bad-name', printable(`"${parcel.name}" cannot name a machine's report.`));
  if (/\p{Cc}/u.test(parcel.folder))
    throw new LifeboatError('bad-source', "The fleet folder's path holds a control character; remove it.");
  if (await putByCommand(connection, parcel)) return;
  await startSftp(connection, { heard: 0 }, (requests, close) =>
    putBySftp(requests, parcel).finally(close),
  ).catch((error: unknown) => {
    throw error instanceof SftpError ? cannotWrite(parcel, error.message) : error;
  });
}

/** Replaces `MACHINE.json`, over a confined key, a shell or SFTP. The folder is made if need be. */
export function putReport(
  connection: Connection,
  folder: string,
  machine: string,
  body: Buffer | string,
): Promise<void> {
  return put(connection, { folder, name: `${machine}.json`, body: Buffer.from(body) });
}

/** Leaves the empty `MACHINE.expected`, by which a machine that never reports is missed. No confined key may. */
export function putExpected(connection: Connection, folder: string, machine: string): Promise<void> {
  return put(connection, { folder, name: `${machine}.expected`, body: Buffer.alloc(0) });
}
