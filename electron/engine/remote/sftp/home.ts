import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { readOneName } from './client.ts';
import { EXTENSIONS, PACKET, SftpError } from './packets.ts';
import type { Requests } from './requests.ts';

/** To SFTP, `~ann/film` lies in a folder called `~ann`. This gives the path that a shell and the helper mean by it. */
export async function expandHome(requests: Requests, path: string): Promise<string> {
  const tilde = /^~[^/]+/.exec(path)?.[0];
  if (!tilde) return path;
  if (!requests.offers('expandPath')) {
    throw new LifeboatError(
      'bad-source',
      `This server's SFTP cannot say where "${printable(tilde)}" is; write the folder's full path.`,
    );
  }
  const fields = [Buffer.from(EXTENSIONS.expandPath[0]), Buffer.from(tilde)];
  try {
    const home = await requests.send(PACKET.extended, fields, PACKET.name, readOneName);
    return home.toString() + path.slice(tilde.length);
  } catch (error) {
    // With no such account, a shell takes the name as it stands too.
    if (error instanceof SftpError) return path;
    throw error;
  }
}
