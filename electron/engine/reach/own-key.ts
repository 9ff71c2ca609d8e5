// This machine's own key. It has no passphrase, since it is for syncs that nobody attends.
import { createHash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { LifeboatError } from '#shared/errors.ts';
import { disk, hasErrno } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, readWhole, removeAll, writeFlushed } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { generateKey, readPlainKey } from '../ssh/keys/generate.ts';
import { type BytePath, parentOf } from '../tree/names.ts';
import { connectOptionsFor } from './own-files.ts';

export interface OwnKey {
  file: string;
  /** The public half in base64, by which a line of authorized_keys is recognised. */
  blob: string;
  /** For authorized_keys. */
  line: string;
  fingerprint: string;
}

const comment = (): string => `lifeboat@${hostname().replace(/[^\w.-]/g, '_')}`;

/** A link, unlike a rename, refuses a taken name: of two programs that race, both use the winner's file. */
function publish(path: BytePath, text: string): void {
  const draft = `${path}.${randomUUID()}` as BytePath;
  try {
    writeFlushed(draft, text);
    disk.link(draft, path);
  } catch (error) {
    if (!hasErrno(error, 'EEXIST')) throw error;
  } finally {
    removeAll(draft);
  }
  flushFolder(parentOf(path));
}

/** Undefined if none has been made. */
export function readOwnKey(home: string): OwnKey | undefined {
  const file = connectOptionsFor(home).ownKey;
  if (!disk.lstat(diskPath(file))) return undefined;
  const key = readPlainKey(String(readWhole(disk.realpath(diskPath(file))) ?? ''))?.parsed;
  if (!key) {
    const message = `${file} is not a key that Lifeboat can use, and it is never overwritten; move it away, and set up a key again.`;
    throw new LifeboatError('key-not-installed', message);
  }
  const blob = key.getPublicSSH().toString('base64');
  const digest = createHash('sha256').update(key.getPublicSSH()).digest('base64');
  return {
    file,
    blob,
    line: `${key.type} ${blob} ${comment()}`,
    fingerprint: `SHA256:${digest.replace(/=+$/, '')}`,
  };
}

/** Makes the key if there is none, and sees that only its owner can read it, as OpenSSH insists. */
export function ensureOwnKey(home: string): OwnKey {
  const path = diskPath(connectOptionsFor(home).ownKey);
  makeFolderAndParents(diskPath(home));
  makeFolderAndParents(parentOf(path));
  disk.chmod(parentOf(path), 0o700);
  const key = readOwnKey(home);
  if (!key) {
    publish(path, generateKey(comment()).text);
    return ensureOwnKey(home);
  }
  disk.chmod(path, 0o600);
  const publicPath = `${path}.pub` as BytePath;
  if (!readWhole(publicPath)?.includes(key.blob)) writeFlushed(publicPath, `${key.line}\n`);
  return key;
}
