import fs from 'node:fs';
import path from 'node:path';
import { configError, type ConfigFile, type Directive, readDirectives } from '../config-file.ts';
import { matchesSteps, type Step } from '../patterns.ts';

const DEEPEST_INCLUDE = 16;
const STEP = /\[([!^]?)(\][^\]]*|[^\]]+)\]|./gs;

function listFolder(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    return [];
  }
}

/** One part of a path, as glob(7) reads it. A range that runs backwards holds nothing. */
function matcherOf(part: string): (name: string) => boolean {
  const steps = [...part.matchAll(STEP)].map(([mark, negation, members]): Step => {
    if (members === undefined) return mark;
    const ranges = [...members.matchAll(/(.)(?:-(.))?/gs)];
    return (character) =>
      ranges.some(([, from = '', to = from]) => from <= character && character <= to) !== Boolean(negation);
  });
  return (name) => (part.startsWith('.') || !name.startsWith('.')) && matchesSteps(steps, name);
}

function glob(pattern: string): string[] {
  if (!/[*?[]/.test(pattern) || path.dirname(pattern) === pattern) return [pattern];
  const last = path.basename(pattern);
  const isWanted = matcherOf(last);
  return glob(path.dirname(pattern)).flatMap((folder) =>
    (/[*?[]/.test(last) ? listFolder(folder).filter(isWanted) : [last]).map((name) =>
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
