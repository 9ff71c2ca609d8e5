import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../../disk/disk.ts';
import { diskPath } from '../../disk/files.ts';
import { type BytePath, display } from '../../tree/names.ts';
import { runProgram } from '../programs.ts';
import { type Finding, unknown } from './finding.ts';
import { LinuxDevices } from './linux.ts';
import { fileVaultOn } from './macos.ts';
import { bitLockerOn } from './windows.ts';

/** A Windows volume can be mounted in another's folder, and the drive letter then says nothing of it. */
function isOnItsLetter(path: BytePath): boolean {
  const drive = /^[a-z]:\\/i.exec(path)?.[0];
  return !drive || disk.lstat(diskPath(drive))?.dev === disk.lstat(path)?.dev;
}

/** A folder that is not there is `unknown`: its disk may be away, and the one beneath says nothing of that. */
export async function askSystem(folder: string): Promise<Finding> {
  try {
    const path = disk.realpath(diskPath(folder));
    switch (process.platform) {
      case 'linux':
        return await new LinuxDevices(runProgram).beneath(path);
      case 'darwin':
        return await fileVaultOn(display(path), runProgram);
      case 'win32':
        if (!isOnItsLetter(path)) return unknown('its volume has no drive letter');
        return await bitLockerOn(display(path), runProgram);
      default:
        return unknown(`Lifeboat cannot ask ${process.platform}`);
    }
  } catch (error) {
    if (!(error instanceof LifeboatError)) throw error;
    return unknown(`the folder or its device could not be examined: ${error.details?.errno ?? error.code}`);
  }
}
