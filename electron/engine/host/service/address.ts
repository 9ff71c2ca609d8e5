// The address holds the token that lets anyone in, so a service leaves it in a private file and never in a log.
import { uptime } from 'node:os';
import { z } from 'zod';
import { diskPath, makeFolderAndParents, removeAll, writeAtomically } from '../../disk/files.ts';
import { readJson } from '../../store/document.ts';
import { type BytePath, join, parentOf } from '../../tree/names.ts';

const noteSchema = z.object({ address: z.string(), pid: z.number().int().positive(), uptime: z.number() });

const fileOf = (home: string): BytePath => join(diskPath(home), 'service/address.json');

export function makeServiceFolder(home: string): void {
  makeFolderAndParents(diskPath(home));
  makeFolderAndParents(parentOf(fileOf(home)));
}

export function saveAddress(home: string, address: string): void {
  makeServiceFolder(home);
  writeAtomically(fileOf(home), JSON.stringify({ address, pid: process.pid, uptime: uptime() }));
}

/** A successor may have written its own by now. */
export function dropAddress(home: string): void {
  if (readJson(fileOf(home), noteSchema)?.pid === process.pid) removeAll(fileOf(home));
}

/** Null unless the service is running: one that was killed leaves its file behind. */
export function liveAddress(home: string): string | null {
  const note = readJson(fileOf(home), noteSchema);
  if (!note || note.uptime > uptime()) return null;
  try {
    process.kill(note.pid, 0);
    return note.address;
  } catch {
    return null;
  }
}
