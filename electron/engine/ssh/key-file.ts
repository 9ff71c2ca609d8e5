import fs from 'node:fs';
import ssh2, { type ParsedKey } from 'ssh2';
import { decodeText } from '../text.ts';

export type KeyFile = { file: string; publicKey: ParsedKey | undefined } & (
  | { state: 'open'; privateKey: ParsedKey }
  | { state: 'locked'; unlock(passphrase: string): ParsedKey | undefined }
  /** Its public half may still pick a key out of an agent. `problem` follows the file's name in a sentence. */
  | { state: 'unusable'; problem: string }
  | { state: 'absent' }
);

const OPENSSH_KEY = /-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)/;
const OPENSSH_MAGIC = 'openssh-key-v1\0';

function tryParse(data: string | Buffer, passphrase?: string): ParsedKey | Error {
  try {
    // ssh2 gives an array, or nothing, for some OpenSSH files.
    const [parsed] = [ssh2.utils.parseKey(data, passphrase)].flat();
    return parsed ?? new Error('No key');
  } catch (error) {
    return error as Error;
  }
}

function parse(data: string | Buffer, passphrase?: string): ParsedKey | undefined {
  const parsed = tryParse(data, passphrase);
  return parsed instanceof Error ? undefined : parsed;
}

function read(file: string): string | NodeJS.ErrnoException {
  try {
    return decodeText(fs.readFileSync(file));
  } catch (error) {
    return error as NodeJS.ErrnoException;
  }
}

/** OpenSSH's format keeps the public key outside the encryption: after three strings and a count of keys. */
function embeddedPublicKey(text: string): ParsedKey | undefined {
  const body = Buffer.from(OPENSSH_KEY.exec(text)?.[1] ?? '', 'base64');
  const lengthAt = (offset: number): number => (offset + 4 <= body.length ? body.readUInt32BE(offset) : 0);
  let offset = OPENSSH_MAGIC.length;
  for (let skipped = 0; skipped < 3; skipped++) offset += 4 + lengthAt(offset);
  offset += 4;
  return parse(body.subarray(offset + 4, offset + 4 + lengthAt(offset)));
}

function publicKeyBeside(file: string): ParsedKey | undefined {
  const text = read(`${file}.pub`);
  return typeof text === 'string' ? parse(text) : undefined;
}

function whyUnusable(file: string, text: string): string {
  if (text.startsWith('PuTTY-User-Key-File')) {
    return `is a PuTTY key; convert it with: puttygen "${file}" -O private-openssh -o NEW-FILE`;
  }
  if (/BEGIN (ENCRYPTED )?PRIVATE KEY/.test(text)) {
    return `is in the PKCS#8 format, which Lifeboat cannot read; convert it with: ssh-keygen -p -f "${file}"`;
  }
  return 'is not a private key that Lifeboat can use; name an Ed25519, ECDSA or RSA key with IdentityFile.';
}

export function readKeyFile(file: string): KeyFile {
  const text = read(file);
  if (typeof text !== 'string') {
    const publicKey = publicKeyBeside(file);
    if (text.code === 'ENOENT' || text.code === 'ENOTDIR') return { file, publicKey, state: 'absent' };
    return {
      file,
      publicKey,
      state: 'unusable',
      problem: `cannot be read (${text.code}); check its permissions.`,
    };
  }

  const parsed = tryParse(text);
  if (!(parsed instanceof Error)) {
    if (parsed.isPrivateKey()) return { file, publicKey: parsed, state: 'open', privateKey: parsed };
    const problem = 'is only a public key, and no agent holds it; name the private key with IdentityFile.';
    return { file, publicKey: parsed, state: 'unusable', problem };
  }

  const publicKey = embeddedPublicKey(text) ?? publicKeyBeside(file);
  // ssh2 marks this case only by its wording.
  return parsed.message.includes('no passphrase given')
    ? { file, publicKey, state: 'locked', unlock: (passphrase) => parse(text, passphrase) }
    : { file, publicKey, state: 'unusable', problem: whyUnusable(file, text) };
}
