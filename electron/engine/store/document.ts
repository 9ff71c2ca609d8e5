import { z } from 'zod';
import { hasCode } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { draftOf, readWhole, withFile } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { decodeText } from '../text.ts';
import { type BytePath, parentOf } from '../tree/names.ts';
import { checksumOf, jsonPieces } from './json-pieces.ts';

/** Far enough inside what a `Date` holds that any span may be added to it. */
const LAST_MS = 1e15;

export const storedTime = z.string().refine((text) => Math.abs(Date.parse(text)) < LAST_MS);

export const twinsOf = (path: BytePath): [BytePath, BytePath] => [path, `${path}.copy` as BytePath];

/** Most flipped bits leave valid JSON. A file with no checksum was written by hand, and is taken at its word. */
const unaltered = z.custom<unknown>((value) => {
  const { checksum, ...rest } = (value ?? {}) as Record<string, unknown>;
  return checksum === undefined || checksum === checksumOf(rest);
});

const checkedSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** Making a schema costs more than reading a document, and the service reads them every few seconds. */
function checked<Value>(schema: z.ZodType<Value>): z.ZodType<Value> {
  if (!checkedSchemas.has(schema)) checkedSchemas.set(schema, unaltered.pipe(schema));
  return checkedSchemas.get(schema) as z.ZodType<Value>;
}

/** A JSON file, written twice, so that one bad sector cannot forget a hold or a pin. */
export function writeDocument(path: BytePath, value: object): void {
  const document = { ...value, checksum: checksumOf(value) };
  // Both drafts come first, so that a full disk changes neither twin.
  for (const twin of twinsOf(path)) {
    withFile(draftOf(twin), 'replace', (file) => {
      for (const piece of jsonPieces(document, 'indented')) disk.write(file, Buffer.from(piece));
      disk.fsync(file);
    });
  }
  for (const twin of twinsOf(path)) disk.rename(draftOf(twin), twin);
  flushFolder(parentOf(path));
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
    const value = readJson(twin, checked(schema));
    if (value !== undefined) return value;
  }
  return undefined;
}

/** A kill between the two renames of a first write leaves the second twin as its draft, which is no damage. */
export function isDocumentSound(path: BytePath, schema: z.ZodType): boolean {
  const asFound = (twin: BytePath): BytePath => (twin === path || disk.lstat(twin) ? twin : draftOf(twin));
  return twinsOf(path).every((twin) => readJson(asFound(twin), checked(schema)) !== undefined);
}
