import fs from 'node:fs';
import type { ParsedKey } from 'ssh2';
import { decodeText } from '../text.ts';
import { openSshHeader, parseKey, parsePem } from './keys/parse.ts';
import { readPuttyKey } from './keys/putty.ts';
import { keyTypeOf } from './known-hosts.ts';

export type KeyFile = { file: string; publicKey: ParsedKey | undefined } & Contents;

type Contents =
  | { state: 'open'; privateKey: ParsedKey }
  | { state: 'locked'; unlock(passphrase: string): Promise<ParsedKey | undefined> | ParsedKey | undefined }
  /** Its public half may still pick a key out of an agent. `problem` follows the file's name in a sentence. */
  | { state: 'unusable'; problem: string }
  /** OpenSSH can use it. `kind` is what it is, such as "a security key". */
  | { state: 'foreign'; kind: string }
  | { state: 'absent' };

const LARGEST_KEY_BYTES = 1 << 20;
/** Of bcrypt, which ssh2 runs on this thread and cannot cancel. ssh-keygen's own choice is a hundredth of this. */
export const MOST_ROUNDS = 2000;
const READABLE_CIPHERS = /^(none|aes\d+-(ctr|cbc|gcm@openssh\.com))$/;
const NOT_A_KEY: Contents = {
  state: 'unusable',
  problem: 'is not a private key that Lifeboat can use; name an Ed25519, ECDSA or RSA key with IdentityFile.',
};

/** What a key of this type is, if only OpenSSH can sign in with it. */
export function foreignKind(type: string): string | undefined {
  if (type.endsWith('-cert-v01@openssh.com')) return 'a user certificate';
  return type.startsWith('sk-') ? 'a security key' : undefined;
}

/** What cannot be a key reads as empty: a pipe would never end, and a film would fill the memory. */
function read(file: string): string | NodeJS.ErrnoException {
  try {
    const stat = fs.statSync(file);
    return stat.isFile() && stat.size <= LARGEST_KEY_BYTES ? decodeText(fs.readFileSync(file)) : '';
  } catch (error) {
    return error as NodeJS.ErrnoException;
  }
}

const opened = (privateKey: ParsedKey | undefined): Contents =>
  privateKey ? { state: 'open', privateKey } : NOT_A_KEY;

function fromPutty(file: string, text: string): [Contents, Buffer?] {
  const putty = readPuttyKey(text);
  if (putty?.isLocked) return [{ state: 'locked', unlock: (typed) => putty.unlock(typed) }, putty.publicBlob];
  const privateKey = putty?.open();
  if (privateKey) return [opened(privateKey)];
  const command = `puttygen "${file}" -O private-openssh -o "${file.replace(/\.ppk$/i, '')}.openssh"`;
  const problem = `is a PuTTY key that is damaged or of a rare kind; convert it with: ${command}`;
  return [{ state: 'unusable', problem }];
}

/** With the public key, where that can be read without a passphrase. */
function contentsOf(file: string, saved: string): [Contents, Buffer?] {
  if (saved.includes('PuTTY-User-Key-File')) return fromPutty(file, saved);
  // A key that was pasted from a page or a mail is often indented.
  const text = saved
    .split('\n')
    .map((line) => line.trim())
    .join('\n');
  const header = openSshHeader(text);
  const kind = foreignKind(header ? keyTypeOf(header.publicBlob) : (text.trim().split(/\s/, 1)[0] ?? ''));
  if (kind) return [{ state: 'foreign', kind }];

  if (header) {
    const { cipher, rounds, publicBlob } = header;
    const armoured = /-----BEGIN OPENSSH[^]*END OPENSSH PRIVATE KEY-----/.exec(text)?.[0];
    if (!armoured) return [NOT_A_KEY];
    if (!READABLE_CIPHERS.test(cipher))
      return [{ state: 'foreign', kind: 'a key under a rare cipher' }, publicBlob];
    if (rounds > MOST_ROUNDS)
      return [{ state: 'foreign', kind: 'a key that is very slow to unlock' }, publicBlob];
    if (cipher === 'none') return [opened(parseKey(armoured))];
    return [{ state: 'locked', unlock: (typed) => parseKey(armoured, typed) }, publicBlob];
  }
  if (/BEGIN ENCRYPTED PRIVATE KEY|^Proc-Type: 4,ENCRYPTED/m.test(text))
    return [{ state: 'locked', unlock: (typed) => parsePem(text, typed) }];
  if (text.includes('PRIVATE KEY-----')) return [opened(parsePem(text))];

  const publicKey = parseKey(text);
  const problem = 'is only a public key, and no agent holds it; name the private key with IdentityFile.';
  return publicKey ? [{ state: 'unusable', problem }, publicKey.getPublicSSH()] : [NOT_A_KEY];
}

function unread({ code }: NodeJS.ErrnoException): Contents {
  if (code === 'ENOENT' || code === 'ENOTDIR') return { state: 'absent' };
  return { state: 'unusable', problem: `cannot be read (${code}); check its permissions.` };
}

export function readKeyFile(file: string): KeyFile {
  const text = read(file);
  const [contents, publicBlob] = typeof text === 'string' ? contentsOf(file, text) : [unread(text)];
  if (contents.state === 'open') return { file, publicKey: contents.privateKey, ...contents };
  const publicHalf = publicBlob ?? read(`${file}.pub`);
  return { file, publicKey: publicHalf instanceof Error ? undefined : parseKey(publicHalf), ...contents };
}
