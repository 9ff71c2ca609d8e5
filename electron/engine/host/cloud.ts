// Whether a sync client uploads a folder. It is told from names and marks alone, since status is read all the time.
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { disk } from '../disk/disk.ts';
import { diskPath } from '../disk/files.ts';
import { upwardsFrom } from '../mirror/folders.ts';

const USUAL_NAMES: [RegExp, string][] = [
  [/^(.+ )?Dropbox( \(.+\))?$/, 'Dropbox'],
  [/^OneDrive( ?-.+)?$/, 'OneDrive'],
  [/^(Google ?Drive(-.+)?|My Drive( \(.+\))?|Shared drives)$/, 'Google Drive'],
  [/^(Mobile Documents|iCloud ?Drive)$/, 'iCloud'],
  [/^Nextcloud\d*(-.+)?$/, 'Nextcloud'],
  [/^ownCloud\d*$/, 'ownCloud'],
  [/^(Box Sync|Box-Box)$/, 'Box'],
  [/^pCloud ?Drive$/, 'pCloud'],
  [/^MEGA(sync)?$/, 'MEGA'],
  [/^Proton ?Drive(-.+)?$/, 'Proton Drive'],
  [/^SynologyDrive(-.+)?$/, 'Synology Drive'],
];

/** What clients keep at the top of their folder, whatever it is called. Not `.dropbox`: the home folder has one. */
const MARKS = Object.entries({
  '.dropbox.cache': 'Dropbox',
  '.849C9593-D756-4E56-8D6E-42412F2A707B': 'OneDrive',
  '.tmp.drivedownload': 'Google Drive',
  '.shortcut-targets-by-id': 'Google Drive',
  '.nextcloudsync.log': 'Nextcloud',
  '.owncloudsync.log': 'ownCloud',
  '.stfolder': 'Syncthing',
});

export interface CloudFolder {
  service: string;
  folder: string;
}

const exists = (...parts: string[]): boolean => disk.lstat(diskPath(join(...parts))) !== undefined;

function serviceByName(folder: string, userHome: string): string | undefined {
  const name = basename(folder);
  const usual = USUAL_NAMES.find(([pattern]) => pattern.test(name))?.[1];
  if (usual) return usual;
  const { OneDrive, OneDriveCommercial, OneDriveConsumer } = process.env;
  if ([OneDrive, OneDriveCommercial, OneDriveConsumer].includes(folder)) return 'OneDrive';
  if (dirname(folder) === join(userHome, 'Library', 'CloudStorage')) return name.replace(/-.*/, '');
  if (dirname(folder) !== userHome) return undefined;
  if (name === 'Box') return name;
  // When macOS syncs these two they stay where they are, and iCloud's folder gets a link to each.
  const link = join(userHome, 'Library', 'Mobile Documents', 'com~apple~CloudDocs', name);
  const mayBeSynced = name === 'Desktop' || name === 'Documents';
  return mayBeSynced && disk.lstat(diskPath(link))?.isSymbolicLink() ? 'iCloud' : undefined;
}

/** `mirrorFolder` has no links in it. Its own name is no sign: it may be a mirror of a folder named Dropbox. */
export function cloudAround(mirrorFolder: string, userHome = homedir()): CloudFolder | undefined {
  for (const folder of upwardsFrom(mirrorFolder)) {
    const named = folder === mirrorFolder ? undefined : serviceByName(folder, userHome);
    const service = named ?? MARKS.find(([mark]) => exists(folder, mark))?.[1];
    if (service) return { service, folder };
  }
  return undefined;
}
