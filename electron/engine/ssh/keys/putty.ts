// PuTTY's key files, versions 2 and 3, as appendix C of its manual lays them out.
import { createDecipheriv, createHash, createHmac } from 'node:crypto';
import type { ParsedKey } from 'ssh2';
import { packFields, unpackFields } from './fields.ts';
import { assembleKey } from './parse.ts';

export interface PuttyKey {
  publicBlob: Buffer;
  isLocked: boolean;
  open(passphrase?: string): ParsedKey | undefined;
  unlock(passphrase: string): Promise<ParsedKey | undefined>;
}

interface Secrets {
  cipherKey: Buffer;
  iv: Buffer;
  macKey: Buffer;
}

const NOTHING = Buffer.alloc(0);
const ARGON2 = { Argon2d: 'argon2d', Argon2i: 'argon2i', Argon2id: 'argon2id' } as const;
/** Memory in KiB times passes. PuTTYgen's own choice is near a hundredth of this. */
const MOST_ARGON2_WORK = 1 << 25;
const MOST_ARGON2_KIB = 1 << 19;

const sha1 = (text: string): Buffer => createHash('sha1').update(text).digest();

function secretsOfVersion2(passphrase: string): Secrets {
  const halves = ['\0\0\0\0', '\0\0\0\x01'].map((count) => sha1(count + passphrase));
  return {
    cipherKey: Buffer.concat(halves).subarray(0, 32),
    iv: Buffer.alloc(16),
    macKey: sha1(`putty-private-key-file-mac-key${passphrase}`),
  };
}

const splitSecrets = (bytes: Buffer): Secrets => ({
  cipherKey: bytes.subarray(0, 32),
  iv: bytes.subarray(32, 48),
  macKey: bytes.subarray(48),
});

function toKey(type: string, publicBlob: Buffer, privateBlob: Buffer): ParsedKey | undefined {
  const [, first = NOTHING, second = NOTHING] = unpackFields(publicBlob);
  const [secret = NOTHING, p = NOTHING, q = NOTHING, inverse = NOTHING] = unpackFields(privateBlob);
  if (type === 'ssh-rsa') return assembleKey(type, [second, first, secret, inverse, p, q]);
  if (type !== 'ssh-ed25519') return assembleKey(type, [first, second, secret]);
  // Older versions leave out zeros at the end.
  return assembleKey(type, [first, Buffer.concat([Buffer.concat([secret], 32), first])]);
}

/** Undefined if it is of a version, type or cost that is not read here. */
export function readPuttyKey(text: string): PuttyKey | undefined {
  const [, version, type] = /^PuTTY-User-Key-File-([23]): (ssh-rsa|ssh-ed25519|ecdsa-\S+)/m.exec(text) ?? [];
  if (!type) return undefined;
  const header = (name: string): string => new RegExp(`^${name}: ?(.*)`, 'm').exec(text)?.[1] ?? '';
  const blob = (name: string): Buffer =>
    Buffer.from(new RegExp(`^${name}-Lines: .*((?:\\n[^:\\n]*$)*)`, 'm').exec(text)?.[1] ?? '', 'base64');
  const [publicBlob, stored, cipher] = [blob('Public'), blob('Private'), header('Encryption').trim()];
  const isLocked = cipher !== 'none';
  if (isLocked && (cipher !== 'aes256-cbc' || stored.length % 16 !== 0)) return undefined;

  const [, flavour] = Object.entries(ARGON2).find(([name]) => name === header('Key-Derivation').trim()) ?? [];
  const [m = 0, t = 0, p = 0] = ['Memory', 'Passes', 'Parallelism'].map((name) => +header(`Argon2-${name}`));
  const isAffordable = p >= 1 && t >= 1 && m >= 8 * p && m <= MOST_ARGON2_KIB && m * t <= MOST_ARGON2_WORK;
  if (version === '3' && isLocked && !(flavour && isAffordable)) return undefined;

  function openWith({ cipherKey, iv, macKey }: Secrets): ParsedKey | undefined {
    const privateBlob = isLocked
      ? createDecipheriv('aes-256-cbc', cipherKey, iv).setAutoPadding(false).update(stored)
      : stored;
    // The comment is signed as the bytes that it was saved in.
    const isSound = (['utf8', 'latin1'] as const).some((encoding) => {
      const comment = Buffer.from(header('Comment'), encoding);
      const mac = createHmac(version === '2' ? 'sha1' : 'sha256', macKey);
      mac.update(packFields(type ?? '', cipher, comment, publicBlob, privateBlob));
      return mac.digest('hex') === header('Private-MAC').trim();
    });
    return isSound ? toKey(type ?? '', publicBlob, privateBlob) : undefined;
  }

  const open = (passphrase = ''): ParsedKey | undefined =>
    openWith(version === '2' ? secretsOfVersion2(passphrase) : splitSecrets(NOTHING));
  async function unlock(passphrase: string): Promise<ParsedKey | undefined> {
    if (version === '2' || !flavour) return open(passphrase);
    const derive = (await import('@noble/hashes/argon2.js'))[flavour];
    const salt = Buffer.from(header('Argon2-Salt').trim(), 'hex');
    return openWith(splitSecrets(Buffer.from(derive(passphrase, salt, { m, t, p, dkLen: 80 }))));
  }
  return { publicBlob, isLocked, open, unlock };
}
