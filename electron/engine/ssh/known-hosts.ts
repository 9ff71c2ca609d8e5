import { createHash, createHmac } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { decodeText } from '../text.ts';
import { matchesList } from './patterns.ts';

export interface KnownKey {
  /** In SSH's wire format. */
  key: Buffer;
  isRevoked: boolean;
  file: string;
}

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
        const [hosts = '', type, base64 = ''] = fields;
        if (marker !== undefined && marker !== '@revoked') return [];
        if (hosts.startsWith('#') || !namesHost(hosts, name)) return [];
        const key = Buffer.from(base64, 'base64');
        return keyTypeOf(key) === type ? [{ key, isRevoked: marker === '@revoked', file }] : [];
      }),
  );
}

export function rememberKey(file: string, name: string, key: Buffer): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const lineBreak = /[^\n]$/.test(readText(file)) ? '\n' : '';
  fs.appendFileSync(file, `${lineBreak}${name} ${keyTypeOf(key)} ${key.toString('base64')}\n`, {
    mode: 0o600,
  });
}
