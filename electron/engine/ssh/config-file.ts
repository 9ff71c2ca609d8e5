import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { decodeText } from '../text.ts';
import { matchesPattern } from './patterns.ts';

/** One line of an ssh_config file. */
export interface Directive {
  /** In lower case. */
  keyword: string;
  values: [string, ...string[]];
  file: string;
  line: number;
  /** For `Include`: the lines of each file that it names. */
  included?: Directive[][];
}

const DEEPEST_INCLUDE = 16;
const LINE = /^([^\s=]+)\s*=?\s*(.*)$/s;
const WORD = /(?:\\["'\\ ]|"(?:\\["'\\]|[^"])*"|'(?:\\["'\\]|[^'])*'|[^\s"'])+|["']/g;
const QUOTING = /\\(["'\\ ])|"((?:\\["'\\]|[^"])*)"|'((?:\\["'\\]|[^'])*)'/g;

export const userSshFolder = (): string => path.join(os.homedir(), '.ssh');

export const systemSshFolder = (): string =>
  process.platform === 'win32' ? path.join(process.env.ProgramData ?? 'C:\\ProgramData', 'ssh') : '/etc/ssh';

export function expandTilde(file: string): string {
  return file.replace(/^~(?=$|[/\\])/, () => os.homedir());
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

function listFolder(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function glob(pattern: string): string[] {
  if (!/[*?]/.test(pattern)) return [pattern];
  const last = path.basename(pattern);
  const isWanted = (name: string): boolean =>
    matchesPattern(last, name) && (last.startsWith('.') || !name.startsWith('.'));
  return glob(path.dirname(pattern)).flatMap((folder) =>
    listFolder(folder)
      .filter(isWanted)
      .map((name) => path.join(folder, name)),
  );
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

function readFile(file: string, includeFolder: string, depth = 0): Directive[] | undefined {
  return readText(file)
    ?.split('\n')
    .flatMap((text, index): Directive[] => {
      const [, keyword, rest = ''] = LINE.exec(text.trim()) ?? [];
      if (keyword === undefined || keyword.startsWith('#')) return [];
      const at = { file, line: index + 1 };
      // PowerShell's `>>` adds UTF-16 lines to a UTF-8 file, and they must not pass as unknown settings.
      if (text.includes('\0')) throw configError(at, 'holds zero bytes; save the whole file as UTF-8');
      const words = splitWords(rest);
      if (!words) throw configError(at, 'opens a quote that it never closes; close it');
      const [first, ...others] = words;
      if (first === undefined) throw configError(at, `gives ${keyword} no value; add one or remove the line`);

      const directive: Directive = { keyword: keyword.toLowerCase(), values: [first, ...others], ...at };
      if (directive.keyword !== 'include') return [directive];
      if (depth >= DEEPEST_INCLUDE) throw configError(at, 'includes files in a circle; remove that Include');
      const included = words
        .flatMap((pattern) => glob(path.resolve(includeFolder, expandTilde(pattern))))
        .map((name) => readFile(name, includeFolder, depth + 1) ?? []);
      return [{ ...directive, included }];
    });
}

/** The lines of `sshConfig` alone, or else of the user's file and then the system's. */
export function readConfigFiles(sshConfig?: string): Directive[][] {
  if (sshConfig === undefined) {
    return [
      readFile(path.join(userSshFolder(), 'config'), userSshFolder()) ?? [],
      readFile(path.join(systemSshFolder(), 'ssh_config'), systemSshFolder()) ?? [],
    ];
  }
  const directives = readFile(expandTilde(sshConfig), userSshFolder());
  if (directives) return [directives];
  const message = `There is no ssh_config file at ${sshConfig}; check the path given to --ssh-config.`;
  throw new LifeboatError('bad-ssh-config', printable(message));
}
