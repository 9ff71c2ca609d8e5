// The copies that were retired on this computer. The fleet is told of them, and no policy brings them back.
import { z } from 'zod';
import { LifeboatError } from '#shared/errors.ts';
import { diskPath, listIfPresent, makeFolderAndParents, removeAll, writeAtomically } from '../disk/files.ts';
import { sha256 } from '../hash.ts';
import { readJson } from '../store/document.ts';
import { type BytePath, join } from '../tree/names.ts';

const retirementSchema = z.object({
  name: z.string(),
  id: z.string(),
  folder: z.string(),
  source: z.string(),
  at: z.string(),
  /** False from when erasing begins until the last file has gone. */
  erased: z.boolean(),
});

export type Retirement = z.infer<typeof retirementSchema>;

const listFolder = (home: string): BytePath => join(diskPath(home), 'retired');
/** Two mirrors' names may not differ by case alone. */
const fileOf = (home: string, name: string): BytePath =>
  join(listFolder(home), `${sha256(name.toLowerCase()).slice(0, 16)}.json`);

export function retirementOf(home: string, name: string): Retirement | undefined {
  return readJson(fileOf(home, name), retirementSchema);
}

export function retirements(home: string): Retirement[] {
  return listIfPresent(listFolder(home))
    .filter((file) => file.endsWith('.json'))
    .flatMap((file) => readJson(join(listFolder(home), file), retirementSchema) ?? []);
}

export function recordRetirement(home: string, retirement: Retirement): void {
  makeFolderAndParents(listFolder(home));
  writeAtomically(fileOf(home, retirement.name), `${JSON.stringify(retirement, undefined, 1)}\n`);
}

/** Lets a policy that lists it make a new copy. */
export function allowAgain(home: string, name: string): void {
  const retirement = retirementOf(home, name);
  if (retirement?.erased) return forgetRetirement(home, name);
  const state = retirement
    ? 'is only partly erased; retire it again first'
    : 'was not retired on this computer';
  throw new LifeboatError('not-found', `${name} ${state}.`);
}

export function forgetRetirement(home: string, name: string): void {
  removeAll(fileOf(home, name));
}
