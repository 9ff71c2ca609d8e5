import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { decodeText } from '../text.ts';

/** One line of an ssh_config file. */
export interface Directive {
  /** In lower case. */
  keyword: string;
  /** The keyword as it was written. */
  name: string;
  values: [string, ...string[]];
  /** All that follows the keyword, with its quotes and any comment. */
  text: string;
  file: string;
  line: number;
}

export interface ConfigFile {
  directives: Directive[];
  /** Where the relative paths of its `Include` lines start. */
  includeFolder: string;
  /** How many `Include` lines led here. */
  depth: number;
}

const LINE = /^([^\s=]+)[\s=]*(.*)$/s;
const WORD = /(?:\\["'\\ ]|"(?:\\["'\\]|[^"])*"|'(?:\\["'\\]|[^'])*'|[^\s"'])+|["']/g;
const QUOTING = /\\(["'\\ ])|"((?:\\["'\\]|[^"])*)"|'((?:\\["'\\]|[^'])*)'/g;

export const userSshFolder = (): string => path.join(os.homedir(), '.ssh');

export const systemSshFolder = (): string =>
  process.platform === 'win32' ? path.join(process.env.ProgramData ?? 'C:\\ProgramData', 'ssh') : '/etc/ssh';

export function localUser(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's account may have no entry in the password file.
    return process.env.USER ?? process.env.USERNAME ?? '';
  }
}

/** Leaves the `~name` of another account as it is. */
export function expandTilde(file: string): string {
  return file.replace(/^~([^/\\]*)/, (whole, name) =>
    name === '' || name === localUser() ? os.homedir() : whole,
  );
}

export function configError(at: Pick<Directive, 'file' | 'line'>, problem: string): LifeboatError {
  return new LifeboatError('bad-ssh-config', printable(`Line ${at.line} of ${at.file} ${problem}.`));
}

/** Splits as OpenSSH does, up to a comment. Undefined if a quote is never closed. */
function splitWords(text: string): string[] | undefined {
  const words: string[] = [];
  for (const [word] of text.matchAll(WORD)) {
    if (word.startsWith('#')) break;
    if (word === '"' || word === "'") return undefined;
    words.push(
      word.replace(
        QUOTING,
        (_, escaped?: string, double?: string, single?: string) =>
          escaped ?? (double ?? single ?? '').replace(/\\(["'\\])/g, '$1'),
      ),
    );
  }
  return words;
}

/** Undefined if there is no such file. One that cannot be read is an error: it might name a jump host. */
function readText(file: string): string | undefined {
  try {
    return decodeText(fs.readFileSync(file));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'EISDIR') return undefined;
    const message = `The ssh_config file ${file} cannot be read (${code}); check its permissions.`;
    throw new LifeboatError('bad-ssh-config', printable(message));
  }
}

function parseLine(text: string, at: Pick<Directive, 'file' | 'line'>): Directive[] {
  const [, name, rest = ''] = LINE.exec(text.trim()) ?? [];
  if (name === undefined || name.startsWith('#')) return [];
  // PowerShell's `>>` adds UTF-16 lines to a UTF-8 file, and they must not pass as unknown settings.
  if (text.includes('\0')) throw configError(at, 'holds zero bytes; save the whole file as UTF-8');
  const words = splitWords(rest);
  if (!words) throw configError(at, 'opens a quote that it never closes; close it');
  const [first, ...others] = words;
  if (first === undefined) throw configError(at, `gives ${name} no value; add one or remove the line`);
  const keyword = name.replaceAll('"', '').toLowerCase();
  return [{ keyword, name, values: [first, ...others], text: rest, ...at }];
}

/** Undefined if there is no such file. */
export function readDirectives(file: string): Directive[] | undefined {
  return readText(file)
    ?.split('\n')
    .flatMap((text, index) => parseLine(text, { file, line: index + 1 }));
}

/** `sshConfig` alone, or else the user's file and then the system's. */
export function readConfigFiles(sshConfig?: string): ConfigFile[] {
  const open = (folder: string, name: string): ConfigFile => ({
    directives: readDirectives(path.join(folder, name)) ?? [],
    includeFolder: folder,
    depth: 0,
  });
  if (sshConfig === undefined)
    return [open(userSshFolder(), 'config'), open(systemSshFolder(), 'ssh_config')];
  const directives = readDirectives(expandTilde(sshConfig));
  if (directives) return [{ directives, includeFolder: userSshFolder(), depth: 0 }];
  const message = `There is no ssh_config file at ${sshConfig}; check the path given to --ssh-config.`;
  throw new LifeboatError('bad-ssh-config', printable(message));
}
