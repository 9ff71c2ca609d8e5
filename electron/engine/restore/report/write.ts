import { dirname, join } from 'node:path';
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { RestoreReport } from '#shared/restore.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath, makeFolderAndParents, typedPath, writeAtomically } from '../../disk/files.ts';
import { accepts } from '../../disk/traits.ts';
import { realFolder } from '../../mirror/folders.ts';
import { reportPage } from './page.ts';

const isFolder = (path: string): boolean => disk.lstat(diskPath(realFolder(path)))?.isDirectory() === true;
const folderFor = (file: string): string => (isFolder(file) ? file : dirname(file));

/** Call before the work, which may take hours. */
export function checkReportFile(typed: string | undefined): void {
  if (typed === undefined) return;
  const folder = folderFor(typedPath(typed));
  if (typed.trim() !== '' && isFolder(folder) && accepts(() => disk.checkWritable(diskPath(folder)))) return;
  throw new LifeboatError(
    'usage',
    `The report cannot be written at "${typed}", so nothing was changed; name a file in a folder that exists and can be written to.`,
  );
}

/** Writes the report as HTML and JSON. The work is done by now, so a failure here is only noted in the result. */
export function withReport<Report extends RestoreReport>(
  report: Report,
  home: string,
  file?: string,
): Report {
  const name = `${report.name}-${report.by ?? 'restore'}-${report.startedAt.replaceAll(':', '-')}`;
  try {
    const chosen = file === undefined ? join(home, 'reports') : typedPath(file);
    if (file === undefined) makeFolderAndParents(diskPath(chosen));
    const stem = isFolder(chosen) ? join(chosen, name) : chosen.replace(/\.(html|json)$/i, '');
    const files = { html: `${stem}.html`, json: `${stem}.json` };
    const whole = { ...report, report: files };
    writeAtomically(diskPath(files.json), `${JSON.stringify(whole, undefined, 2)}\n`);
    writeAtomically(diskPath(files.html), reportPage(whole));
    return whole;
  } catch (error) {
    if (!hasCode(error, 'disk-error', 'disk-full')) throw error;
    return { ...report, reportFault: error.message };
  }
}
