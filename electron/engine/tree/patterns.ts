// `.gitignore` patterns, compiled to regular expressions that mean the same to JavaScript and to Python, so that
// the helper can skip excluded folders without a matcher of its own.
import { LifeboatError } from '#shared/errors.ts';
import { type BytePath, fromText, parentOf, ROOT } from './names.ts';

export interface Rule {
  /** Matches a whole path, as bytes, with `.` matching a line break too. */
  expression: string;
  negated: boolean;
  foldersOnly: boolean;
}

const NAMED_CLASSES: Record<string, string> = {
  alnum: '0-9A-Za-z',
  alpha: 'A-Za-z',
  blank: ' \\t',
  cntrl: '\\x00-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@\\x5b-`{-~',
  space: ' \\t\\n\\r',
  upper: 'A-Z',
  xdigit: '0-9A-Fa-f',
};
const TOKEN = /\\.|\*+|\[[!^]?(?:\[:\w+:\]|\\.|.)(?:\[:\w+:\]|\\.|[^\]])*\]|./gs;
const CLASS_MEMBER = /\[:(\w+):\]|\\?(.)(?:-\\?(.))?/gs;

function literal(character: string): string {
  return /\w/.test(character) ? character : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

function translateClass(token: string, refuse: (why: string) => never): string {
  const negated = /^\[[!^]./s.test(token.slice(0, -1));
  let members = '';
  for (const [, named, low = '', high] of token.slice(negated ? 2 : 1, -1).matchAll(CLASS_MEMBER)) {
    if (named)
      members += Object.hasOwn(NAMED_CLASSES, named) ? NAMED_CLASSES[named] : refuse('has an unknown class');
    else members += high && high > low ? `${literal(low)}-${literal(high)}` : literal(low);
  }
  return `(?!/)[${negated ? '^' : ''}${members}]`;
}

function translate(glob: string, refuse: (why: string) => never): string {
  const tokens = glob.match(TOKEN) ?? [];
  let expression = '';
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] ?? '';
    const next = tokens[index + 1];
    const spansFolders =
      token.startsWith('**') && (tokens[index - 1] ?? '/') === '/' && (next ?? '/') === '/';
    if (spansFolders) {
      expression += next ? '(?:.*/)?' : '.+';
      index++;
    } else if (token.startsWith('*')) expression += '[^/]*';
    else if (token === '?') expression += '[^/]';
    else if (token === '[') refuse('has a [ that is never closed');
    else if (token === '\\') refuse('ends in a backslash');
    else expression += token.startsWith('[') ? translateClass(token, refuse) : literal(token.slice(-1));
  }
  return expression;
}

function compile(pattern: string): Rule[] {
  let glob: string = fromText(pattern).replace(/((?:^|[^\\])(?:\\\\)*(?:\\ )?) +$/s, '$1');
  if (glob.trim() === '' || glob.startsWith('#')) return [];
  const negated = glob.startsWith('!');
  const foldersOnly = glob.endsWith('/');
  glob = glob.slice(Number(negated), foldersOnly ? -1 : undefined);
  const refuse = (why: string): never => {
    throw new LifeboatError('usage', `The pattern "${pattern}" ${why}; patterns use .gitignore syntax.`);
  };
  // Git matches nothing with these, and an exclude that silently does nothing can cost days on a slow line.
  if (/^\.\.?\//.test(glob)) refuse('starts with a dot folder, where a path from the top starts with /');
  const anywhere = glob.includes('/') ? '' : '(?:.*/)?';
  return [{ expression: anywhere + translate(glob.replace(/^\//, ''), refuse), negated, foldersOnly }];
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

/** The pattern that matches this path alone. */
export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[]| $/g, '\\$&')}`;
}
