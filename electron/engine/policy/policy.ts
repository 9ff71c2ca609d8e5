// What whoever runs this machine has decided for all of its users.
import { join } from 'node:path';
import { parse, TomlError, type TomlTable } from 'smol-toml';
import { LifeboatError } from '#shared/errors.ts';
import { CAUSES, disk } from '../disk/disk.ts';
import { diskPath, typedPath, withFile } from '../disk/files.ts';
import { noPolicy, type Policy } from './model.ts';

const MAX_POLICY_BYTES = 1 << 20;
const KEY_SETUP = 'allow_key_setup';

export type { Policy };

function usualPlace(): string {
  if (process.platform === 'win32')
    return join(process.env.ProgramData ?? 'C:\\ProgramData', 'Lifeboat', 'policy.toml');
  if (process.platform === 'darwin') return '/Library/Application Support/Lifeboat/policy.toml';
  return '/etc/lifeboat/policy.toml';
}

function unreadable(file: string, cause: string): LifeboatError {
  const message = `The policy ${file} cannot be read (${cause}), so it forbids setting up keys; ask whoever runs this computer to mend it.`;
  return new LifeboatError('bad-policy', message);
}

/** Windows' tools save UTF-16 with a mark. The decoder drops any mark. */
function decode(bytes: Buffer): string {
  const mark = bytes.toString('hex', 0, 2);
  if (mark === 'feff') return decode(Buffer.from(bytes.subarray(0, bytes.length & ~1)).swap16());
  return new TextDecoder(mark === 'fffe' ? 'utf-16le' : 'utf-8').decode(bytes);
}

function readText(file: string): string {
  return withFile(disk.realpath(diskPath(file)), 'read', (opened) => {
    const stats = disk.fstat(opened);
    if (!stats.isFile()) throw unreadable(file, 'it is not a file');
    if (stats.size > MAX_POLICY_BYTES) throw unreadable(file, 'it is larger than 1 MiB');
    return decode(disk.read(opened, Buffer.alloc(stats.size), 0));
  });
}

/** Undefined only if nothing is at a place that need hold nothing. */
function readTable(file: string, isRequired: boolean): TomlTable | undefined {
  try {
    return isRequired || disk.lstat(diskPath(file)) ? parse(readText(file)) : undefined;
  } catch (error) {
    // The parser's own message quotes the file, which may hold an alert's address.
    if (error instanceof TomlError) throw unreadable(file, `line ${error.line} is not TOML`);
    const errno = error instanceof LifeboatError && error.details?.errno;
    throw errno ? unreadable(file, CAUSES[errno] ?? errno) : error;
  }
}

function mentions(value: unknown, key: string): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return key in value || Object.values(value).some((inner) => mentions(inner, key));
}

/** Throws `bad-policy` rather than guess: a policy that cannot be read may be one that forbids. */
export function readPolicy(): Pick<Policy, 'file' | 'allowKeySetup'> {
  const chosen = process.env.LIFEBOAT_POLICY;
  const file = chosen ? typedPath(chosen) : usualPlace();
  const table = readTable(file, Boolean(chosen));
  if (!table) return { file: undefined, allowKeySetup: true };
  const { [KEY_SETUP]: allowKeySetup = true, ...rest } = table;
  if (typeof allowKeySetup !== 'boolean')
    throw unreadable(file, `${KEY_SETUP} must be true or false, without quotes`);
  // A line added at the end of the file belongs to its last table, where it would do nothing.
  if (mentions(rest, KEY_SETUP)) throw unreadable(file, `${KEY_SETUP} must come before the first table`);
  return { file, allowKeySetup };
}

/** Why no key may be set up on this machine. Undefined if one may. */
export function objectionToKeySetup(): LifeboatError | undefined {
  try {
    const { file, allowKeySetup } = readPolicy();
    if (allowKeySetup) return undefined;
    const message = `The policy ${file} forbids setting up keys; ask whoever runs this computer how it should sign in.`;
    return new LifeboatError('forbidden', message);
  } catch (error) {
    if (error instanceof LifeboatError) return error;
    throw error;
  }
}

/** The policy in force for the user of this home. */
export function policyFor(home: string): Policy {
  void home;
  const { file, allowKeySetup } = readPolicy();
  const table = (file && readTable(file, true)) || {};
  const text = (key: string): string | undefined => (typeof table[key] === 'string' ? table[key] : undefined);
  const none = noPolicy();
  return {
    ...none,
    file,
    allowKeySetup,
    machine: text('machine') ?? none.machine,
    fleet: text('fleet'),
    sshConfig: text('ssh_config'),
    minCopies: Number(table.min_copies ?? 1),
    requireEncryption: table.require_encryption === true,
    allowUpdates: table.allow_updates !== false,
  };
}
