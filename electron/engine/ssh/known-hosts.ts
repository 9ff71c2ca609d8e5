import { createHash, createHmac } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { decodeText } from '../text.ts';
import { matchesList } from './patterns.ts';

export interface KnownKey {
  /** In SSH's wire format. */
  key: Buffer;
  /** An `authority` vouches for certificates. A key is `replaced` once its owner has accepted another instead. */
  standing: 'trusted' | 'revoked' | 'replaced' | 'authority';
  file: string;
}

const STANDINGS: Record<string, KnownKey['standing']> = {
  '': 'trusted',
  '@revoked': 'revoked',
  '@cert-authority': 'authority',
};
/** The comment on a revocation that Lifeboat wrote. */
const REPLACED = 'replaced-in-lifeboat';

/** As `ssh-keygen -l` prints it. */
export function fingerprintOf(key: Buffer): string {
  return `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;
}

export function keyTypeOf(key: Buffer): string {
  return key.length < 4 ? '' : key.toString('latin1', 4, 4 + key.readUInt32BE(0));
}

function namesHost(field: string, name: string): boolean {
  if (!field.startsWith('|1|')) return matchesList(field.toLowerCase().split(','), name);
  const [salt = '', hash] = field.slice(3).split('|');
  return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash;
}

/** A file that cannot be read vouches for nothing, as with ssh. */
function readText(file: string): string {
  try {
    return decodeText(fs.readFileSync(file));
  } catch {
    return '';
  }
}

/** Every key that the files hold for `name`: a host, or `[host]:port`. Lines that make no sense are passed over. */
export function findKnownKeys(files: readonly string[], name: string): KnownKey[] {
  return files.flatMap((file) =>
    readText(file)
      .split('\n')
      .flatMap((line) => {
        const fields = line.trim().split(/\s+/);
        const marker = fields[0]?.startsWith('@') ? fields.shift() : undefined;
        const [hosts = '', type, base64 = '', comment] = fields;
        const marked = STANDINGS[marker ?? ''];
        if (!marked || hosts.startsWith('#') || !namesHost(hosts, name)) return [];
        const standing = marked === 'revoked' && comment === REPLACED ? 'replaced' : marked;
        const key = Buffer.from(base64, 'base64');
        return keyTypeOf(key) === type ? [{ key, standing, file }] : [];
      }),
  );
}

const lineFor = (name: string, key: Buffer): string => `${name} ${keyTypeOf(key)} ${key.toString('base64')}`;

export function rememberKey(file: string, name: string, key: Buffer): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const lineBreak = /[^\n]$/.test(readText(file)) ? '\n' : '';
  fs.appendFileSync(file, `${lineBreak}${lineFor(name, key)}\n`, {
    mode: 0o600,
  });
}

/** Makes `key` the only one for `name`. The former ones are revoked, since other files may still list them. */
export function replaceKeys(file: string, name: string, key: Buffer, former: Buffer[]): void {
  const revocationOf = (old: Buffer): string => `@revoked ${lineFor(name, old)} ${REPLACED}`;
  const kept = readText(file)
    .split('\n')
    .filter((line) => line !== '' && !line.startsWith(`${name} `) && line !== revocationOf(key));
  const lines = new Set([...kept, ...former.map(revocationOf), lineFor(name, key)]);
  const draft = `${file}.${process.pid}`;
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  fs.writeFileSync(draft, `${[...lines].join('\n')}\n`, { mode: 0o600, flush: true });
  fs.renameSync(draft, file);
}

/** The keys in a RevokedHostKeys file, or `binary` for a list that only OpenSSH reads. Throws if it cannot be read. */
export function readRevokedKeys(file: string): Buffer[] | 'binary' {
  const bytes = fs.readFileSync(file);
  if (bytes.toString('latin1', 0, 7) === 'SSHKRL\n') return 'binary';
  const words =
    decodeText(bytes)
      .replace(/^[ \t]*#.*/gm, '')
      .match(/\bAAAA\S+/g) ?? [];
  return words.map((base64) => Buffer.from(base64, 'base64'));
}
