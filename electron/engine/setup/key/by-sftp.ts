import type { OwnKey } from '../../reach/own-key.ts';
import { SftpClient, SftpError } from '../../remote/sftp/client.ts';
import { Requests, tolerate } from '../../remote/sftp/requests.ts';
import type { Connection } from '../../ssh/connection.ts';
import { ifRefused, SftpWriter } from '../../target/sftp/writer.ts';
import { cannotWrite } from './failures.ts';

const FOLDER = Buffer.from('.ssh');
const FILE = Buffer.from('.ssh/authorized_keys');
const MAX_FILE_BYTES = 8 << 20;
const OTHERS_WRITE = 0o022;
const NO_WAY = 'the account has neither a shell nor SFTP';

export interface Addition {
  added: boolean;
  /** What was not there before. */
  made?: 'folder' | 'file' | undefined;
}

async function append(requests: Requests, key: OwnKey): Promise<Addition> {
  const [reader, writer] = [new SftpClient(requests), new SftpWriter(requests)];
  /** Undefined if nothing is there. sshd ignores keys that others could have written. */
  const secure = async (path: Buffer): Promise<{ size: number } | undefined> => {
    const found = await reader.stat(path).catch(tolerate('no-such-file'));
    if (found && found.mode & OTHERS_WRITE)
      await writer.setstat(path, { mode: found.mode & 0o7777 & ~OTHERS_WRITE }).catch(ifRefused);
    return found;
  };
  const hadFolder = await secure(FOLDER);
  if (!hadFolder) await writer.mkdir(FOLDER, 0o700);
  const found = await secure(FILE);
  let text = '';
  if (found) {
    if (found.size > MAX_FILE_BYTES) throw cannotWrite('it is larger than 8 MiB');
    const reading = await reader.open(FILE);
    text = (await reader.read(reading, 0, found.size)).toString('latin1');
    await reader.close(reading);
  }
  if (text.split('\n').some((line) => !/^\s*#/.test(line) && line.includes(key.blob)))
    return { added: false };

  // Written in place and at the end, so that no failure can cost a key that is there.
  const writing = found ? await writer.reopen(FILE) : await writer.create(FILE, 0o600);
  const lineBreak = text === '' || text.endsWith('\n') ? '' : '\n';
  await writer.write(writing, text.length, Buffer.from(`${lineBreak}${key.line}\n`));
  await reader.close(writing);
  return { added: true, made: found ? undefined : hadFolder ? 'file' : 'folder' };
}

async function overSftp<Result>(
  connection: Connection,
  work: (requests: Requests) => Promise<Result>,
): Promise<Result> {
  const channel = await connection.sftp();
  if (!channel) throw cannotWrite(NO_WAY);
  try {
    const requests = new Requests(channel.stream, () => connection.failure() ?? cannotWrite(NO_WAY));
    await requests.ready;
    return await work(requests);
  } catch (error) {
    throw error instanceof SftpError ? cannotWrite(error.message) : error;
  } finally {
    channel.close();
  }
}

export function addBySftp(connection: Connection, key: OwnKey): Promise<Addition> {
  return overSftp(connection, (requests) => append(requests, key));
}

/** Removes what `addBySftp` made. In a chroot it may lie among the account's work, where sshd never looks. */
export function takeBack(connection: Connection, key: OwnKey, made: 'folder' | 'file'): Promise<void> {
  return overSftp(connection, async (requests) => {
    const { size } = await new SftpClient(requests).stat(FILE);
    if (size !== key.line.length + 1) throw cannotWrite('somebody else has written to it');
    const writer = new SftpWriter(requests);
    await writer.remove(FILE);
    if (made === 'folder') await writer.rmdir(FOLDER).catch(ifRefused);
  });
}
