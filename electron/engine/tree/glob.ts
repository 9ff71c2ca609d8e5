// Turns a glob into a regular expression that means the same to JavaScript and to Python, and never backtracks far.

type Refuse = (why: string) => never;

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
/** A class's name is bounded, or each `[:` would search the rest of the pattern. */
const CLASS_MEMBER = /\[:([^\]]{0,64}):\]|(\\.|[^\\])(?:-(\\.|[^\\\]]))?/sy;
const STAR = '*';
const STARS = '**';
/** Python reads a reference to a later group as an octal number. */
const MAX_GROUPS = 99;
/** The longest path, and the two tokens put before a bare name. Far past this, an expression no longer compiles. */
const MAX_TOKENS = 4095 + 2;

function literal(character: string): string {
  return /[\w/]/.test(character) ? character : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
}

/** `start` is just past the opening bracket. */
function readClass(glob: string, start: number, refuse: Refuse): { expression: string; end: number } {
  const negated = glob[start] === '!' || glob[start] === '^';
  let members = '';
  let at = start + Number(negated);
  do {
    CLASS_MEMBER.lastIndex = at;
    const [member, named, from = '', to = ''] =
      CLASS_MEMBER.exec(glob) ?? refuse('has a [ that is never closed');
    const [low, high] = [from.slice(-1), to.slice(-1)];
    if (named === undefined) members += high > low ? `${literal(low)}-${literal(high)}` : literal(low);
    else
      members += Object.hasOwn(NAMED_CLASSES, named) ? NAMED_CLASSES[named] : refuse('has an unknown class');
    at += member.length;
  } while (glob[at] !== ']');
  return { expression: `(?!/)[${negated ? '^' : ''}${members}]`, end: at + 1 };
}

/** Each is `STAR`, `STARS`, or an expression for one byte. */
function tokenize(glob: string, refuse: Refuse): string[] {
  const tokens: string[] = [];
  for (let at = 0; at < glob.length;) {
    const character = glob.charAt(at++);
    if (character === '[') {
      const { expression, end } = readClass(glob, at, refuse);
      tokens.push(expression);
      at = end;
    } else if (character === '*') {
      tokens.push(glob[at] === '*' ? STARS : STAR);
      while (glob[at] === '*') at++;
    } else if (character === '\\') tokens.push(literal(glob[at++] ?? refuse('ends in a backslash')));
    else tokens.push(character === '?' ? '[^/]' : literal(character));
  }
  return tokens.length > MAX_TOKENS ? refuse('is longer than any path') : tokens;
}

function split<Item>(items: Item[], isSeparator: (item: Item) => boolean): Item[][] {
  const runs: Item[][] = [[]];
  for (const item of items) {
    if (isSeparator(item)) runs.push([]);
    else runs.at(-1)?.push(item);
  }
  return runs;
}

/**
 * What stands between two wildcards may as well match at the first place it can, and never be tried elsewhere.
 * Without that, each further wildcard would multiply the time that a near miss takes.
 */
export function translateGlob(glob: string, refuse: Refuse): string {
  let groups = 0;
  /** An atomic group, in the one spelling that both languages know. */
  function once(inner: () => string): string {
    const group = ++groups;
    if (group > MAX_GROUPS) refuse('has too many wildcards');
    return `(?=(${inner()}))(?:\\${group})`;
  }

  function name(tokens: string[]): string {
    const pieces = split(tokens, (token) => token === STAR || token === STARS).map((run) => run.join(''));
    const afterStar = (piece: string, index: number): string =>
      index === pieces.length - 1 ? `[^/]*${piece}` : once(() => `[^/]*?${piece}`);
    return pieces.map((piece, index) => (index === 0 ? piece : afterStar(piece, index))).join('');
  }

  const names = split(tokenize(glob, refuse), (token) => token === '/');
  const runs = split(names, (tokens) => tokens.length === 1 && tokens[0] === STARS);
  return runs
    .map((run, index) => {
      const path = (): string => run.map(name).join('/');
      if (index === runs.length - 1) return run.length === 0 ? '.+' : (index > 0 ? '(?:.*/)?' : '') + path();
      if (run.length === 0) return '';
      return index === 0 ? `${path()}/` : once(() => `(?:[^/]*/)*?${path()}/`);
    })
    .join('');
}
