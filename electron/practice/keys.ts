import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import ssh2, { type ParsedKey } from 'ssh2';

/** The name `ssh-ed25519` and 32 bytes of key, each behind its length. */
const PUBLIC_KEY_BYTES = 4 + 11 + 4 + 32;

export interface Key {
  /** The private key, in OpenSSH's format. */
  text: string;
  parsed: ParsedKey;
}

function parse(text: string): Key | undefined {
  const parsed = ssh2.utils.parseKey(text);
  if (parsed instanceof Error || parsed.getPublicSSH().length !== PUBLIC_KEY_BYTES) return undefined;
  return { text, parsed };
}

/** ssh2 strips leading zero bytes from the public keys that it generates, which ruins one in 256. */
export function generateKey(): Key {
  for (;;) {
    const key = parse(ssh2.utils.generateKeyPairSync('ed25519').private);
    if (key) return key;
  }
}

/** The key in this file, which is made anew if it is missing or damaged. */
export function keepKey(file: string): Key {
  const kept = existsSync(file) ? parse(readFileSync(file, 'utf8')) : undefined;
  if (kept) return kept;
  const key = generateKey();
  writeFileSync(`${file}.new`, key.text, { mode: 0o600 });
  renameSync(`${file}.new`, file);
  return key;
}
