// Sheets on the disk. Their names are as a person typed them.
import { basename, dirname, join } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { formatBytes } from '#shared/format.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath, readWhole, removeAll, typedPath } from '../../disk/files.ts';
import { flushFolder } from '../../disk/flush.ts';
import { mirrorAround, realFolder } from '../../mirror/folders.ts';
import { type BytePath, display, parentOf } from '../../tree/names.ts';
import { parseSheet, type Sheet } from './parse.ts';

/** Over a million rows, which is more than a spreadsheet holds. */
const MAX_SHEET_BYTES = 400_000_000;

/** Where a link leads. */
export function placeOf(file: string): BytePath {
  const path = diskPath(typedPath(file));
  return disk.lstat(path) ? disk.realpath(path) : path;
}

export function readSheet(file: string): Sheet {
  const refuse = (message: string): Sheet => ({ file, rows: [], fault: { file, row: null, message } });
  const path = placeOf(file);
  const stats = disk.lstat(path);
  if (!stats) return refuse('there is no such file');
  if (!stats.isFile()) return refuse('this is neither a CSV file nor a folder that holds any');
  if (stats.size > MAX_SHEET_BYTES)
    return refuse(`a sheet may be up to ${formatBytes(MAX_SHEET_BYTES)}; split the plan`);
  return parseSheet(file, readWhole(path) ?? Buffer.alloc(0));
}

/** A folder stands for the sheets in it, without the lock files that spreadsheets leave there. */
export function readSheets(files: string[]): Sheet[] {
  return files
    .flatMap((file) => {
      const path = placeOf(file);
      const names = disk.lstat(path)?.isDirectory() ? disk.list(path).map(display).sort() : [];
      const sheets = names.filter((name) => /^(?!\.|~\$).*\.(csv|tsv|xlsx?|ods)$/i.test(name));
      return sheets.length > 0 ? sheets.map((name) => join(file, name)) : [file];
    })
    .map(readSheet);
}

export function checkOutside(home: string, typed: string): void {
  const mirror = mirrorAround(home, realFolder(typed));
  if (mirror)
    throw new LifeboatError(
      'folder-nested',
      `"${typed}" lies inside the mirror at ${mirror}; keep sheets outside it.`,
    );
}

/** Planning takes a while, so this is asked first. */
export function checkWritable(home: string, file: string): void {
  const path = placeOf(file);
  const refuse = (why: string): LifeboatError =>
    new LifeboatError('usage', `A sheet cannot be written to "${file}", since ${why}.`);
  if (disk.lstat(path)?.isFile() === false) throw refuse('that is not a file; give a name such as plan.csv');
  if (/\.(xlsx?|ods|numbers)$/i.test(file)) throw refuse('it is CSV; give a name that ends in .csv');
  if (!disk.lstat(diskPath(dirname(typedPath(file)))))
    throw refuse('its folder does not exist; make that first');
  checkOutside(home, file);
  disk.checkWritable((parentOf(path) || '/') as BytePath);
}

function freeName(file: string): string {
  for (let count = 1; ; count++) {
    const name = join(dirname(file), `${basename(file)}.${count}.bak`);
    if (!disk.lstat(diskPath(typedPath(name)))) return name;
  }
}

/** With `keepOld`, returns the new name of the file that was there. */
export function writeSheet(file: string, pieces: Buffer[], keepOld: boolean): string | null {
  const path = placeOf(file);
  const draft = `${path}.${process.pid}.new` as BytePath;
  const keptAs = keepOld ? freeName(file) : null;
  try {
    // Unlike Lifeboat's own files, a sheet is for other people too.
    const opened = disk.open(draft, 'replace', 0o666);
    try {
      for (const piece of pieces) disk.write(opened, piece);
      disk.fsync(opened);
    } finally {
      disk.close(opened);
    }
    if (keptAs) disk.rename(path, diskPath(typedPath(keptAs)));
    disk.rename(draft, path);
    flushFolder(parentOf(path));
    return keptAs;
  } finally {
    removeAll(draft);
  }
}
