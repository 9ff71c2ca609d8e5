import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { generateKey, type Key, readPlainKey } from '../engine/ssh/keys/generate.ts';

/** The key in this file, which is made anew if it is missing or damaged. */
export function keepKey(file: string): Key {
  const kept = existsSync(file) ? readPlainKey(readFileSync(file, 'utf8')) : undefined;
  if (kept) return kept;
  const key = generateKey();
  writeFileSync(`${file}.new`, key.text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
  return key;
}
