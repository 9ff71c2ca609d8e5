import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { cloudAround } from './cloud.ts';

const home = fs.mkdtempSync(path.join(os.tmpdir(), 'lifeboat-cloud-'));
const iCloud = 'Library/Mobile Documents/com~apple~CloudDocs';
for (const folder of ['.dropbox', 'Work/.dropbox.cache', 'Shared/.stfolder', `${iCloud}/Desktop`])
  fs.mkdirSync(path.join(home, folder), { recursive: true });
fs.symlinkSync(path.join(home, 'Documents'), path.join(home, iCloud, 'Documents'));
afterAll(() => fs.rmSync(home, { recursive: true }));

test.each([
  ['Dropbox (Studio)/Mirrors/film', 'Dropbox'],
  ['Work/film', 'Dropbox'],
  ['OneDrive - Studio/Documents/film', 'OneDrive'],
  ['Library/CloudStorage/GoogleDrive-ann@example.org/film', 'Google Drive'],
  ['Library/CloudStorage/Egnyte-studio/film', 'Egnyte'],
  [`${iCloud}/film`, 'iCloud'],
  ['Documents/film', 'iCloud'],
  ['Nextcloud2/film', 'Nextcloud'],
  ['Shared', 'Syncthing'],
  ['Box/film', 'Box'],
  ['Desktop/film', undefined],
  ['Mirrors/film', undefined],
  ['Mirrors/Dropbox', undefined],
  ['Props/Box/film', undefined],
  ['Dropboxes/film', undefined],
])('%s is synced by %s', (folder, service) => {
  expect(cloudAround(path.join(home, folder), home)?.service).toBe(service);
});
