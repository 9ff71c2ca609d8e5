import ssh2, { type ParsedKey } from 'ssh2';

export interface Key {
  /** The private key, in OpenSSH's format. */
  text: string;
  parsed: ParsedKey;
}

/** Undefined unless this is a private key with no passphrase. */
export function readPlainKey(text: string): Key | undefined {
  // Despite its types, this returns nothing for a file that holds no keys.
  const parsed = ssh2.utils.parseKey(text) as ParsedKey | Error | undefined;
  return parsed instanceof Error || !parsed?.isPrivateKey() ? undefined : { text, parsed };
}

/** ssh2 drops a public key's leading zero byte, so about one in 256 of its keys cannot be read back. */
export function generateKey(comment = ''): Key {
  for (;;) {
    const key = readPlainKey(ssh2.utils.generateKeyPairSync('ed25519', { comment }).private);
    if (key) return key;
  }
}
