// `.gitignore` patterns, compiled to regular expressions that mean the same to JavaScript and to Python, so that
// the helper can skip excluded folders without a matcher of its own.
import { LifeboatError } from '#shared/errors.ts';
import { translateGlob } from './glob.ts';
import { type BytePath, fromText, parentOf, ROOT } from './names.ts';

export interface Rule {
  /** Matches a whole path, as bytes, with `.` matching a line break too. */
  expression: string;
  negated: boolean;
  foldersOnly: boolean;
}

const SHOWN_LENGTH = 300;

function compile(pattern: string): Rule[] {
  let glob: string = fromText(pattern).replace(/\\.| +/gs, (run, at: number, whole: string) =>
    run.startsWith(' ') && at + run.length === whole.length ? '' : run,
  );
  if (glob === '' || glob.startsWith('#')) return [];
  const negated = glob.startsWith('!');
  const foldersOnly = glob.endsWith('/');
  glob = glob.slice(Number(negated), foldersOnly ? -1 : undefined);
  const refuse = (why: string): never => {
    const shown = pattern.length > SHOWN_LENGTH ? `${pattern.slice(0, SHOWN_LENGTH)}...` : pattern;
    throw new LifeboatError('usage', `The pattern "${shown}" ${why}; patterns use .gitignore syntax.`);
  };
  // Git matches nothing with these, and an exclude that silently does nothing can cost days on a slow line.
  if (/^\.\.?\//.test(glob)) refuse('starts with a dot folder, where a path from the top starts with /');
  const fromTop = glob.includes('/') ? glob.replace(/^\//, '') : `**/${glob}`;
  return [{ expression: translateGlob(fromTop, refuse), negated, foldersOnly }];
}

export class Patterns {
  /** The last pattern first, as the last that matches decides. */
  readonly rules: Rule[];
  private readonly compiled: (Rule & { regex: RegExp })[];

  constructor(patterns: readonly string[]) {
    this.rules = patterns.flatMap(compile).reverse();
    this.compiled = this.rules.map((rule) => ({
      ...rule,
      regex: new RegExp(`^(?:${rule.expression})$`, 's'),
    }));
  }

  /** For a walk from the top, which has already asked about the folders above. */
  matches(path: BytePath, isFolder: boolean): boolean {
    const rule = this.compiled.find(
      ({ regex, foldersOnly }) => (isFolder || !foldersOnly) && regex.test(path),
    );
    return path !== ROOT && rule !== undefined && !rule.negated;
  }

  /** Whether the path, or any folder above it, matches. */
  covers(path: BytePath, isFolder = false): boolean {
    if (path === ROOT || this.rules.length === 0) return false;
    return this.matches(path, isFolder) || this.covers(parentOf(path), true);
  }
}

/** A stray byte as `display` writes it, a control character, or something that a glob would misread. */
const AWKWARD = /(\\x[89a-f][\da-f])|(\p{Cc})|[\\*?[]| $/gu;
const UNPRINTABLE_BYTE = '[^ -~]';

/** The pattern for a path as displayed. It matches no other, except one that differs only in bytes that cannot be typed. */
export function patternFor(path: string): string {
  const escape = (text: string, stray?: string, control?: string): string => {
    if (stray) return UNPRINTABLE_BYTE;
    return control ? UNPRINTABLE_BYTE.repeat(Buffer.byteLength(control)) : `\\${text}`;
  };
  return `/${path.replace(AWKWARD, escape)}`;
}
