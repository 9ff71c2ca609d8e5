// What this user's home remembers of policies. It may hold alert addresses, and is private like the rest.
import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { disk } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, writeAtomically } from '../disk/files.ts';
import { readJson } from '../store/document.ts';
import { type BytePath, fromText, join } from '../tree/names.ts';
import type { PolicyText } from './model.ts';

export interface Applied {
  name: string;
  id: string;
  folder: string;
  /** The user had it before the policy did, and gets it back when the policy drops it. */
  wasOwn: boolean;
  values: Record<string, string>;
  locked: string[];
}

/** The policy that was last applied. It tells a change in the policy from a change that the user made. */
export interface Ledger extends PolicyText {
  mirrors: Applied[];
}

interface Keeper<Value> {
  exists(home: string): boolean;
  read(home: string): Value | undefined;
  write(home: string, value: Value): void;
}

function textSchema(): z.ZodType<PolicyText> {
  return z.object({ file: z.string(), scope: z.enum(['machine', 'user']), text: z.string() });
}

function ledgerSchema(): z.ZodType<Ledger> {
  const applied = z.object({
    name: z.string(),
    id: z.string(),
    folder: z.string(),
    wasOwn: z.boolean(),
    values: z.record(z.string(), z.string()),
    locked: z.array(z.string()),
  });
  return textSchema().and(z.object({ mirrors: z.array(applied) }));
}

const fileOf = (home: string, name: string): BytePath => join(diskPath(home), fromText(name));

function keeper<Value>(name: string, makeSchema: () => z.ZodType<Value>): Keeper<Value> {
  let schema: z.ZodType<Value> | undefined;
  const exists = (home: string): boolean => disk.lstat(fileOf(home, name)) !== undefined;
  return {
    exists,
    read: (home: string): Value | undefined =>
      exists(home) ? readJson(fileOf(home, name), (schema ??= makeSchema())) : undefined,
    write(home: string, value: Value): void {
      makeFolderAndParents(diskPath(home));
      const draft = fileOf(home, `${name}.${randomUUID()}`);
      try {
        writeAtomically(fileOf(home, name), `${JSON.stringify(value, undefined, 1)}\n`, draft);
      } finally {
        if (disk.lstat(draft)) disk.unlink(draft);
      }
    },
  };
}

export const ledger = keeper<Ledger>('policy-applied.json', ledgerSchema);
export const lastGood = keeper<PolicyText>('policy-last-good.json', textSchema);
