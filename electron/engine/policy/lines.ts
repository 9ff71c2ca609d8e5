// The TOML parser keeps no positions, so an error's line is found by a second look at text that it has accepted.
import { parse } from 'smol-toml';

export type KeyPath = readonly PropertyKey[];

const TOKEN = /"""(?:\\.|[^\\])*?"{3,5}|'''.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*|[[\]{}=\n]/gs;

/** Each table's header, and each key with its `=`. */
function* statementsOf(text: string): Generator<{ head: string; line: number }> {
  let [start, depth, line, isValue] = [0, 0, 1, false];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    if (depth === 0 && !isValue && (token === '=' || token === ']')) {
      yield { head: text.slice(start, index + 1).trim(), line };
      isValue = true;
    }
    if (depth === 0 && token === '\n') [start, isValue] = [index + 1, false];
    line += token.split('\n').length - 1;
  }
}

function keysIn(value: unknown): string[] {
  const [entry] = Array.isArray(value) ? [] : Object.entries(value as object);
  return entry ? [entry[0], ...keysIn(entry[1])] : [];
}

/** Gives the line of a key, or of the nearest table or key around it that is written out. */
export function lineFinder(text: string): (path: KeyPath) => number {
  const lines = new Map<string, number>();
  const lastIndex = new Map<string, number>();
  let table: KeyPath = [];
  for (const { head, line } of statementsOf(text)) {
    let path: KeyPath;
    if (head.startsWith('[')) {
      const [first = '', ...rest] = keysIn(parse(head));
      if (head.startsWith('[[') && rest.length === 0) lastIndex.set(first, (lastIndex.get(first) ?? -1) + 1);
      const index = lastIndex.get(first);
      path = table = [first, ...(index === undefined ? [] : [index]), ...rest];
    } else path = [...table, ...keysIn(parse(`${head} []`))];
    for (let length = 1; length <= path.length; length++) {
      const id = JSON.stringify(path.slice(0, length));
      if (!lines.has(id)) lines.set(id, line);
    }
  }
  const find = (path: KeyPath): number =>
    path.length === 0 ? 1 : (lines.get(JSON.stringify(path)) ?? find(path.slice(0, -1)));
  return find;
}
