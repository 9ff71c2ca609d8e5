// What this user's own folder holds about a mirror's files: their names, and from a drill their content.
import { z } from 'zod';
import { diskPath, listIfPresent, removeAll } from '../disk/files.ts';
import { Scratch } from '../drill/scratch.ts';
import { sha256 } from '../hash.ts';
import { answerPath } from '../host/encryption.ts';
import type { Retirement } from '../mirror/retired.ts';
import { HomeFile } from '../notify/home-file.ts';
import { notePrefix } from '../restore/unfinished.ts';
import { drillFolder } from '../status/drill-record.ts';
import { display, fromText, join } from '../tree/names.ts';

const AFTER_REPORTS_NAME = /^-[a-z]+-\d{4}-\d\d-\d\dT/;

function dropAlerts(home: string, file: string, key: string, name: string): void {
  const alerts = new HomeFile(home, file, z.array(z.record(z.string(), z.unknown())));
  const kept = alerts.read()?.filter((entry) => entry[key] !== name);
  if (kept) alerts.write(kept);
}

/** Needs the drills' lock, whose folder is left for `eraseDrills`. */
export function eraseTraces(home: string, { name, id, folder }: Retirement): void {
  const own = diskPath(home);
  new Scratch(home, { name, identity: { id } }).clear();
  const reports = listIfPresent(join(own, 'reports'))
    .map(display)
    .filter((file) => file.startsWith(name) && AFTER_REPORTS_NAME.test(file.slice(name.length)));
  const notes = listIfPresent(join(own, 'restores')).filter((file) => file.startsWith(notePrefix(id)));
  for (const path of [
    `plans/${sha256(id).slice(0, 16)}`,
    `recoveries/${name}`,
    `ages/${encodeURIComponent(id)}.json`,
    `alerts/heartbeat-${name}.json`,
    ...reports.map((file) => `reports/${file}`),
    ...notes.map((file) => `restores/${display(file)}`),
  ]) {
    removeAll(join(own, fromText(path)));
  }
  removeAll(answerPath(home, folder));
  dropAlerts(home, 'announced', 'name', name);
  dropAlerts(home, 'webhooks', 'mirror', name);
}

export function eraseDrills(home: string, { id }: Retirement): void {
  removeAll(drillFolder(home, { identity: { id } }));
}
