import { createHash, hash } from 'node:crypto';

/** A SHA-256, in hex. */
export type Hash = string;

export const HASH_BYTES = 32;

export function sha256(data: Uint8Array | string): Hash {
  return hash('sha256', data, 'hex');
}

export const EMPTY_HASH = sha256('');

/** One hash that covers many files: the SHA-256 of theirs, in order. */
export function hashOfHashes(hashes: Hash[]): Hash {
  return createHash('sha256').update(hashes.join(''), 'hex').digest('hex');
}
