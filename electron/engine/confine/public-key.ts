import { createHash } from 'node:crypto';
import { LifeboatError } from '#shared/errors.ts';

export interface PublicKey {
  type: string;
  /** In base64. */
  blob: string;
  comment: string;
  fingerprint: string;
}

/** How many fields each kind of key has, its type included. */
const FIELDS = new Map([
  ['ssh-ed25519', 2],
  ['ssh-rsa', 3],
  ['ecdsa-sha2-nistp256', 3],
  ['ecdsa-sha2-nistp384', 3],
  ['ecdsa-sha2-nistp521', 3],
  ['sk-ssh-ed25519@openssh.com', 3],
  ['sk-ecdsa-sha2-nistp256@openssh.com', 4],
]);
const ONE_LINE = /^(\S+)[ \t]+([A-Za-z\d+/]+=*)(?:[ \t]+(.*))?$/;
/** RFC 4716, as PuTTY saves it. */
const ARMOURED = /^-{4} BEGIN SSH2 PUBLIC KEY -{4}\n([^]*)\n-{4} END SSH2 PUBLIC KEY -{4}$/;

function refuse(cause: string): never {
  throw new LifeboatError('usage', `That ${cause}; give the one line that "lifeboat key show" prints.`);
}

/** Undefined unless the bytes are a whole key. */
function typeOf(bytes: Buffer): string | undefined {
  let [at, count] = [0, 0];
  for (; at + 4 <= bytes.length; count++) at += 4 + bytes.readUInt32BE(at);
  if (at !== bytes.length || count === 0) return undefined;
  const type = bytes.toString('latin1', 4, 4 + bytes.readUInt32BE());
  return FIELDS.get(type) === count ? type : undefined;
}

export function parsePublicKey(given: string): PublicKey {
  if (/PRIVATE KEY-|^PuTTY-User-Key-File/m.test(given))
    refuse('is a private key, which should never leave its computer');
  const text = given.replace(/^\s*#.*$/gm, '').trim();
  const armoured = ARMOURED.exec(text)?.[1]?.replace(/\\\n|^.*:(?:.*\\\n)*.*$/gm, '');
  if (armoured === undefined && text.includes('\n'))
    refuse('holds several lines, and each key needs its own');
  const [, named, encoded = armoured ?? '', comment = ''] = ONE_LINE.exec(text) ?? [];
  const bytes = Buffer.from(encoded, 'base64');
  const type = typeOf(bytes);
  if (!type || (named ?? type) !== type) refuse('is not a whole public key with no options before it');
  const digest = createHash('sha256').update(bytes).digest('base64').replace(/=+$/, '');
  return { type, blob: bytes.toString('base64'), comment, fingerprint: `SHA256:${digest}` };
}
