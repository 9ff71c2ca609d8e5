// The schema's objections in plain words, with the key that was probably meant.
import { distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import type { Fault } from './faults.ts';
import type { KeyPath } from './lines.ts';
import { policyJsonSchema } from './schema.ts';

type Node = z.core.JSONSchema.JSONSchema;

const KINDS: Record<string, string> = {
  string: 'text in quotes',
  boolean: 'true or false, without quotes',
  number: 'a whole number, without quotes',
  int: 'a whole number',
  array: 'a list in square brackets',
  object: 'a table',
  record: 'a table',
};

function nearMiss(typed: string, known: readonly string[]): string | undefined {
  const plain = typed.slice(0, 60).toLowerCase().replace(/[- ]/g, '_');
  const [nearest] = known.toSorted((a, b) => distance(plain, a) - distance(plain, b));
  if (nearest && distance(plain, nearest) <= Math.max(2, plain.length / 3)) return nearest;
  return known.find((key) => plain.length > 2 && (key.includes(plain) || plain.startsWith(key)));
}

function keysAt(root: Node, path: KeyPath): string[] {
  let node: Node | undefined = root;
  for (const part of path)
    node = (typeof part === 'string' ? node?.properties?.[part] : node?.items) as Node | undefined;
  return Object.keys(node?.properties ?? {});
}

function aboutUnknown(root: Node, table: KeyPath, key: string): string {
  // A line added at the end of the file belongs to its last table.
  if (table.length > 0 && keysAt(root, []).includes(key)) return 'It must come before the first table.';
  if (keysAt(root, ['mirror', 0]).includes(key)) {
    const home = keysAt(root, ['defaults']).includes(key) ? '[[mirror]] or [defaults]' : '[[mirror]]';
    return `It belongs directly under ${home}.`;
  }
  const inner = ['guard', 'keep', 'drill'].find((name) => keysAt(root, ['defaults', name]).includes(key));
  if (inner) return `It belongs under [mirror.${inner}] or [defaults.${inner}].`;
  const known = keysAt(root, table);
  const meant = key === 'retention' && known.includes('keep') ? 'keep' : nearMiss(key, known);
  return `There is no such key; ${meant ? `did you mean ${meant}?` : `the keys here are ${known.join(', ')}.`}`;
}

function causeOf(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'It is missing; every mirror needs name, source and folder.';
      if (issue.path.join() === 'mirror') return 'Begin each mirror with [[mirror]], in double brackets.';
      return `It must be ${KINDS[issue.expected] ?? issue.expected}.`;
    case 'invalid_value': {
      const known = issue.values.map(String);
      if (typeof issue.input !== 'string') return `It must be one of ${known.join(', ')}.`;
      const meant = nearMiss(issue.input, known);
      const choice = meant ? `did you mean ${meant}?` : `choose from ${known.join(', ')}.`;
      return `"${issue.input.slice(0, 60)}" is not known; ${choice}`;
    }
    case 'invalid_union':
      if (issue.path[0] === 'host_keys')
        return 'Give a key or a list of keys, and put a name with dots in quotes.';
      return 'It must be text in quotes, or a list of such.';
    case 'too_small':
      return `It must be at least ${issue.minimum}.`;
    default:
      return `${issue.message}.`;
  }
}

export function faultsOf(issues: z.core.$ZodIssue[]): Fault[] {
  const root = policyJsonSchema();
  return issues.flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ path: [...issue.path, key], cause: aboutUnknown(root, issue.path, key) }))
      : { path: issue.path, cause: causeOf(issue) },
  );
}
