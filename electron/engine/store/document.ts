import type { z } from 'zod';
import { hasCode } from '#shared/errors.ts';
import { readWhole, writeAtomically } from '../disk/files.ts';
import { decodeText } from '../text.ts';
import type { BytePath } from '../tree/names.ts';

const twinsOf = (path: BytePath): BytePath[] => [path, `${path}.copy` as BytePath];

/** A small JSON file, written twice, so that one bad sector cannot forget a hold or a pin. */
export function writeDocument(path: BytePath, value: unknown): void {
  const text = `${JSON.stringify(value, undefined, 1)}\n`;
  for (const twin of twinsOf(path)) writeAtomically(twin, text);
}

export function readJson<Value>(path: BytePath, schema: z.ZodType<Value>): Value | undefined {
  try {
    const bytes = readWhole(path);
    return bytes && schema.safeParse(JSON.parse(decodeText(bytes))).data;
  } catch (error) {
    if (error instanceof SyntaxError || hasCode(error, 'disk-error')) return undefined;
    throw error;
  }
}

/** Undefined if neither twin can be read. */
export function readDocument<Value>(path: BytePath, schema: z.ZodType<Value>): Value | undefined {
  for (const twin of twinsOf(path)) {
    const value = readJson(twin, schema);
    if (value !== undefined) return value;
  }
  return undefined;
}

export function isDocumentSound(path: BytePath, schema: z.ZodType): boolean {
  return twinsOf(path).every((twin) => readJson(twin, schema) !== undefined);
}
