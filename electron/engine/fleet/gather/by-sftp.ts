import { inParallel } from '../../collections.ts';
import { isRegularFile } from '../../remote/sftp/attributes.ts';
import { type Entry, SftpClient, SftpError } from '../../remote/sftp/client.ts';
import { expandHome } from '../../remote/sftp/home.ts';
import type { Requests } from '../../remote/sftp/requests.ts';
import { MAX_REPORT_BYTES } from '../report.ts';
import {
  folderError,
  type FolderFile,
  type Gathered,
  isReportName,
  MAX_NAMES,
  MAX_TOTAL_BYTES,
} from './folder.ts';

/** Enough to fill a slow line, and far below the usual limit of 1,024 open files. */
const AT_ONCE = 96;

/** Takes the size and date of what it opened, since a new report may have landed since the listing. */
async function download(client: SftpClient, path: Buffer, listed: number): Promise<Omit<FolderFile, 'name'>> {
  const handle = await client.open(path);
  try {
    const [{ size, mtime }, first] = await Promise.all([
      client.fstat(handle),
      client.read(handle, 0, listed),
    ]);
    const modifiedAt = mtime > 0 ? mtime * 1000 : undefined;
    if (size > MAX_REPORT_BYTES) return { modifiedAt, content: 'oversized' };
    return { modifiedAt, content: size > listed ? await client.read(handle, 0, size) : first };
  } finally {
    client.close(handle).catch(() => undefined);
  }
}

async function lookAt(client: SftpClient, base: Buffer, entry: Entry): Promise<FolderFile> {
  const { mode, size } = entry.attributes;
  const file = { name: entry.name.toString(), modifiedAt: undefined };
  if (!isRegularFile(mode)) return { ...file, content: 'not-a-file' };
  if (!isReportName(file.name)) return { ...file, content: Buffer.alloc(0) };
  if (size > MAX_REPORT_BYTES) return { ...file, content: 'oversized' };
  try {
    return { ...file, ...(await download(client, Buffer.concat([base, entry.name]), size)) };
  } catch (error) {
    if (error instanceof SftpError) return { ...file, content: 'unreadable' };
    throw error;
  }
}

export async function gatherBySftp(requests: Requests, folder: string): Promise<Gathered> {
  const client = new SftpClient(requests);
  const path = await expandHome(requests, folder);
  const listed = await client.list(Buffer.from(path)).catch((error: unknown) => {
    if (!(error instanceof SftpError)) throw error;
    throw folderError(error.status === 'permission-denied' ? 'unreadable' : 'missing', folder);
  });
  const entries = listed.filter(({ name }) => !name.toString().startsWith('.'));
  if (entries.length > MAX_NAMES) throw folderError('huge', folder);
  const files: FolderFile[] = [];
  let bytes = 0;
  await inParallel(entries, AT_ONCE, async (entry) => {
    const file = await lookAt(client, Buffer.from(`${path}/`), entry);
    files.push(file);
    if ((bytes += file.content.length) > MAX_TOTAL_BYTES) throw folderError('huge', folder);
  });
  return { transport: 'sftp', clockLead: 0, files };
}
