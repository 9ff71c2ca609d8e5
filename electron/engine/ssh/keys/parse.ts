// Turns each form of private key into one that ssh2 can sign with.
import { createPrivateKey, type JsonWebKey } from 'node:crypto';
import ssh2, { type ParsedKey } from 'ssh2';
import { packFields, uint32, unpackFields } from './fields.ts';

const MAGIC = 'openssh-key-v1\0';
const BLOCK_BYTES = 8;

export function parseKey(data: string | Buffer, passphrase?: string): ParsedKey | undefined {
  try {
    // ssh2 gives an array, or nothing, for some OpenSSH files.
    const [parsed] = [ssh2.utils.parseKey(data, passphrase)].flat();
    return parsed instanceof Error ? undefined : parsed;
  } catch {
    return undefined;
  }
}

/** What OpenSSH's format leaves outside the encryption. */
export function openSshHeader(
  text: string,
): { cipher: string; rounds: number; publicBlob: Buffer } | undefined {
  const body = Buffer.from(/-----BEGIN OPENSSH PRIVATE KEY-----([^-]+)/.exec(text)?.[1] ?? '', 'base64');
  const [cipher, derivation, options] = unpackFields(body, MAGIC.length);
  if (!cipher || !derivation || !options) return undefined;
  const afterCount = MAGIC.length + packFields(cipher, derivation, options).length + 4;
  const [publicBlob, secret] = unpackFields(body, afterCount);
  const afterSalt = options.subarray(packFields(unpackFields(options)[0] ?? '').length);
  const rounds = afterSalt.length < 4 ? 0 : afterSalt.readUInt32BE();
  return publicBlob && secret && { cipher: cipher.toString(), rounds, publicBlob };
}

/** `numbers` are in the order of OpenSSH's own files, the only form in which ssh2 takes every type. */
export function assembleKey(type: string, numbers: (Buffer | string)[]): ParsedKey | undefined {
  const secret = Buffer.concat([uint32(0), uint32(0), packFields(type, ...numbers, '')]);
  const padding = Array.from({ length: -secret.length & (BLOCK_BYTES - 1) }, (_, index) => index + 1);
  const body = Buffer.concat([
    Buffer.from(MAGIC),
    packFields('none', 'none', ''),
    uint32(1),
    // ssh2 reads only the type from the public part.
    packFields(packFields(type), Buffer.concat([secret, Buffer.from(padding)])),
  ]);
  const armour = (edge: string): string => `-----${edge} OPENSSH PRIVATE KEY-----`;
  return parseKey([armour('BEGIN'), body.toString('base64'), armour('END')].join('\n'));
}

const bytesOf = (base64 = ''): Buffer => Buffer.from(base64, 'base64url');

function positiveInteger(base64: string | undefined): Buffer {
  const bytes = bytesOf(base64);
  const digits = bytes.subarray(bytes.findIndex(Boolean));
  return (digits[0] ?? 0) < 0x80 ? digits : Buffer.concat([Buffer.of(0), digits]);
}

function fromJwk({ kty, crv = '', n, e, d, p, q, qi, x, y }: JsonWebKey): ParsedKey | undefined {
  if (kty === 'RSA') return assembleKey('ssh-rsa', [n, e, d, qi, p, q].map(positiveInteger));
  if (crv === 'Ed25519')
    return assembleKey('ssh-ed25519', [bytesOf(x), Buffer.concat([bytesOf(d), bytesOf(x)])]);
  const curve = crv.replace('P-', 'nistp');
  const point = Buffer.concat([Buffer.of(4), bytesOf(x), bytesOf(y)]);
  return assembleKey(`ecdsa-sha2-${curve}`, [curve, point, positiveInteger(d)]);
}

/** PEM and PKCS#8, under any cipher that OpenSSL knows. */
export function parsePem(text: string, passphrase = ''): ParsedKey | undefined {
  try {
    return fromJwk(createPrivateKey({ key: text, passphrase }).export({ format: 'jwk' }));
  } catch {
    return parseKey(text, passphrase || undefined);
  }
}
