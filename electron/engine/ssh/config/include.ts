import fs from 'node:fs';
import path from 'node:path';
import { configError, type ConfigFile, type Directive, readDirectives } from '../config-file.ts';

const DEEPEST_INCLUDE = 16;
const WILDCARD = /\*+|\?|\[([!^]?)(\][^\]]*|[^\]]+)\]|[\\^$.+()[\]{}|]/g;

function listFolder(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

/** One part of a path, as glob(7) reads it. A range that runs backwards holds nothing. */
function toRegExp(part: string): RegExp {
  const source = part.replace(WILDCARD, (mark, negation?: string, members?: string) => {
    if (members === undefined) return mark.startsWith('*') ? '.*' : mark === '?' ? '.' : `\\${mark}`;
    const ranges = members.replace(/(.)-(.)/g, (range, from: string, to: string) =>
      from <= to ? range : '',
    );
    return `[${negation ? '^' : ''}${ranges.replace(/[\\\]^]/g, '\\$&')}]`;
  });
  return new RegExp(`^${part.startsWith('.') ? '' : '(?!\\.)'}${source}$`, 's');
}

function glob(pattern: string): string[] {
  if (!/[*?[]/.test(pattern) || path.dirname(pattern) === pattern) return [pattern];
  const last = path.basename(pattern);
  const wanted = toRegExp(last);
  return glob(path.dirname(pattern)).flatMap((folder) =>
    (/[*?[]/.test(last) ? listFolder(folder).filter((name) => wanted.test(name)) : [last]).map((name) =>
      path.join(folder, name),
    ),
  );
}

/** The files that an `Include` line of `parent` names, in order. `patterns` are its values, expanded. */
export function readIncluded(parent: ConfigFile, line: Directive, patterns: string[]): ConfigFile[] {
  const { includeFolder, depth } = parent;
  if (depth >= DEEPEST_INCLUDE) throw configError(line, 'includes files in a circle; remove that Include');
  return patterns
    .flatMap((pattern) => glob(path.resolve(includeFolder, pattern)).sort())
    .map((file) => ({ directives: readDirectives(file) ?? [], includeFolder, depth: depth + 1 }));
}
