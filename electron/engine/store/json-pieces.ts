// The JSON of an object, a piece at a time: the guard's list of what a wipe took is too long to be one string. Pure.
import { createHash } from 'node:crypto';
import { chunks } from '../collections.ts';
import type { Hash } from '../hash.ts';

const ITEMS_PER_PIECE = 1000;

const isLong = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > ITEMS_PER_PIECE;

/** Compact, the pieces add up to what `JSON.stringify` gives. An object with a long list is never indented. */
export function* jsonPieces(object: object, style: 'compact' | 'indented'): Generator<string> {
  const fields: [string, unknown][] = Object.entries(object).filter(([, value]) => value !== undefined);
  if (!fields.some(([, value]) => isLong(value))) {
    yield style === 'compact' ? JSON.stringify(object) : `${JSON.stringify(object, undefined, 1)}\n`;
    return;
  }
  for (const [index, [key, value]] of fields.entries()) {
    yield `${index === 0 ? '{' : ','}${JSON.stringify(key)}:`;
    yield* isLong(value) ? listPieces(value) : [JSON.stringify(value)];
  }
  yield '}';
}

function* listPieces(list: unknown[]): Generator<string> {
  let opening = '[';
  for (const items of chunks(list, ITEMS_PER_PIECE)) {
    yield opening + JSON.stringify(items).slice(1, -1);
    opening = ',';
  }
  yield ']';
}

/** The SHA-256 of an object's compact JSON. */
export function checksumOf(object: object): Hash {
  const hash = createHash('sha256');
  for (const piece of jsonPieces(object, 'compact')) hash.update(piece);
  return hash.digest('hex');
}

/** Undefined unless the text is JSON for an object. */
export function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}
