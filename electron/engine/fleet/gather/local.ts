import { hasCode } from '#shared/errors.ts';
import { disk, hasErrno } from '../../disk/disk.ts';
import { diskPath, withFile } from '../../disk/files.ts';
import { type BytePath, display, join } from '../../tree/names.ts';
import { MAX_REPORT_BYTES } from '../report.ts';
import {
  folderError,
  type FolderFile,
  type Gathered,
  isReportName,
  MAX_NAMES,
  MAX_TOTAL_BYTES,
} from './folder.ts';

function lookAt(path: BytePath, name: string): FolderFile {
  const file = { name, modifiedAt: undefined };
  try {
    if (!disk.lstat(path)?.isFile()) return { ...file, content: 'not-a-file' };
    if (!isReportName(name)) return { ...file, content: Buffer.alloc(0) };
    return withFile(path, 'read', (opened) => {
      const { size, mtimeMs } = disk.fstat(opened);
      const content = size > MAX_REPORT_BYTES ? 'oversized' : disk.read(opened, Buffer.alloc(size), 0);
      return { name, modifiedAt: mtimeMs, content };
    });
  } catch (error) {
    if (hasCode(error, 'disk-error')) return { ...file, content: 'unreadable' };
    throw error;
  }
}

function namesIn(folder: string): BytePath[] {
  try {
    return disk.list(diskPath(folder)).filter((name) => !name.startsWith('.'));
  } catch (error) {
    throw folderError(hasErrno(error, 'ENOENT', 'ENOTDIR') ? 'missing' : 'unreadable', folder);
  }
}

export function gatherLocally(folder: string): Gathered {
  const names = namesIn(folder);
  if (names.length > MAX_NAMES) throw folderError('huge', folder);
  let bytes = 0;
  const files = names.map((name) => {
    const file = lookAt(join(diskPath(folder), name), display(name));
    if ((bytes += file.content.length) > MAX_TOTAL_BYTES) throw folderError('huge', folder);
    return file;
  });
  return { transport: 'local', clockLead: 0, files };
}
