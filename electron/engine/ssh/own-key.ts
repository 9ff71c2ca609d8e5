// This machine's own key. It has no passphrase, since it is for syncs that nobody attends.
import { createHash, randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import ssh2, { type ParsedKey } from 'ssh2';
import { LifeboatError } from '#shared/errors.ts';
import { disk, hasErrno } from '../disk/disk.ts';
import { diskPath, makeFolderAndParents, readWhole, removeAll, writeFlushed } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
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

function parse(text: Buffer | string): ParsedKey | undefined {
  const key = ssh2.utils.parseKey(text) as ParsedKey | Error | undefined;
  return key instanceof Error || !key?.isPrivateKey() ? undefined : key;
}

/** ssh2 drops a public key's leading zero byte, so about one in 256 of its keys cannot be read back. */
export function generateKey(): string {
  for (;;) {
    const { private: text } = ssh2.utils.generateKeyPairSync('ed25519', { comment: comment() });
    if (parse(text)) return text;
  }
}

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
  const key = parse(readWhole(disk.realpath(diskPath(file))) ?? '');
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
    publish(path, generateKey());
    return ensureOwnKey(home);
  }
  disk.chmod(path, 0o600);
  const publicPath = `${path}.pub` as BytePath;
  if (!readWhole(publicPath)?.includes(key.blob)) writeFlushed(publicPath, `${key.line}\n`);
  return key;
}
