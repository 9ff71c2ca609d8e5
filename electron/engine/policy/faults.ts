// What is wrong with a policy, and where. No message quotes a line or a web address, which may hold a secret.
import type { TomlError } from 'smol-toml';
import { LifeboatError } from '#shared/errors.ts';
import { type KeyPath, lineFinder } from './lines.ts';

const MOST_SHOWN = 10;

export interface Fault {
  path: KeyPath;
  cause: string;
}

export const BACKSLASH_HINT = "write a path with backslashes in single quotes, as 'D:\\Mirrors'";

const withoutAddresses = (text: string): string => text.replace(/https?:\/\/[^\s"]+/gi, '(an address)');

/** Gathers faults, so that one run names them all. */
export class Faults {
  private readonly found: Fault[] = [];

  constructor(
    private readonly file: string,
    private readonly text: string,
  ) {}

  add(path: KeyPath, cause: string): void {
    this.found.push({ path, cause });
  }

  /** Undefined if `check` refuses, which is then a fault at `path`. */
  at<Value>(path: KeyPath, check: () => Value): Value | undefined {
    try {
      return check();
    } catch (error) {
      if (!(error instanceof LifeboatError)) throw error;
      this.add(path, error.message);
      return undefined;
    }
  }

  throwIfAny(): void {
    if (this.found.length === 0) return;
    const { file } = this;
    const lineOf = lineFinder(this.text);
    const faults = this.found
      .map(({ path, cause }) => ({
        line: lineOf(path),
        key: withoutAddresses(path.filter((part) => typeof part === 'string').join('.')),
        cause: withoutAddresses(cause),
      }))
      .sort((a, b) => a.line - b.line);
    const all = [...new Set(faults.map(({ line, key, cause }) => `${file}: line ${line}, ${key}: ${cause}`))];
    const more = all.length > MOST_SHOWN ? [`There are ${all.length - MOST_SHOWN} more.`] : [];
    const details = { file, line: String(faults[0]?.line), key: faults[0]?.key ?? '' };
    throw new LifeboatError('bad-policy', [...all.slice(0, MOST_SHOWN), ...more].join('\n'), details);
  }
}

export function refuse(cause: string): never {
  throw new LifeboatError('bad-policy', cause);
}

function hintFor(line: string, reason: string): string {
  if (line.startsWith('```')) return 'remove the backticks that were pasted with it';
  if (/redefine/.test(reason)) return 'that key or table is already given above';
  if (/^[^"'#]*[‘’“”„«»]|^[^"]*"[^"]*[“”]\s*$/.test(line))
    return 'replace its curly quotes with straight ones';
  if (/^[^"'#]*[^\S \t]/.test(line)) return 'replace its no-break space with a plain one';
  if (/"[^"]*\\/.test(line)) return BACKSLASH_HINT;
  if (/=\s*(true|false|yes|no|on|off)\s*(#|$)/i.test(line)) return 'write true or false, in lower case';
  if (/^[^="']*=\s*[^\s"'[{]/.test(line)) return 'put the value in double quotes';
  return reason;
}

export function syntaxError(file: string, text: string, { line, message }: TomlError): LifeboatError {
  // The parser's message goes on to quote the file.
  const reason = /: (.*)/.exec(message)?.[1] ?? 'correct it';
  const written = text.split('\n')[line - 1]?.slice(0, 2000) ?? '';
  const key = /^\s*([\w.-]{1,40})\s*=/.exec(written)?.[1];
  return new LifeboatError(
    'bad-policy',
    `${file}: line ${line} is not TOML${key ? `, at ${key}` : ''}; ${hintFor(written, reason)}.`,
    { file, line: String(line), ...(key && { key }) },
  );
}
