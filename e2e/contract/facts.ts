// The contract as plain facts, in sections, and what counts as breaking it.

export type Facts = Record<string, Record<string, string>>;

const OR = ' | ';
const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);

/** A fact that is noted twice has both values, as in "null | number". */
export function note(facts: Facts, section: string, key: string, value: string) {
  const known = (facts[section] ??= {})[key]?.split(OR) ?? [];
  facts[section][key] = [...new Set([...known, value])].sort().join(OR);
}

/** Notes the type of every field, but looks inside none that `isOpaque`. */
export function noteTypes(facts: Facts, section: string, document: unknown, isOpaque: RegExp, path = '') {
  note(facts, section, path || '.', typeOf(document));
  if (typeof document !== 'object' || document === null || isOpaque.test(path)) return;
  for (const [key, value] of Object.entries(document)) {
    const inner = Array.isArray(document) ? `${path}[]` : path ? `${path}.${key}` : key;
    noteTypes(facts, section, value, isOpaque, inner);
  }
}

/** A field that has stopped being null breaks no reader. One that has started to does. */
const keeps = (pinned: string, found: string) =>
  found === pinned || `null${OR}${found}` === pinned || `${found}${OR}null` === pinned;

export function compare(pinned: Facts, found: Facts) {
  const [broken, added]: string[][] = [[], []];
  const grown: Facts = {};
  const keysOf = (...all: object[]) => Object.keys(Object.assign({}, ...all)).sort();
  for (const section of keysOf(pinned, found)) {
    grown[section] = {};
    for (const key of keysOf(pinned[section], found[section])) {
      const [was, is] = [pinned[section]?.[key], found[section]?.[key]];
      // Of a field that was only ever seen as null, nothing was promised but its name.
      const isNew = is !== undefined && (was === undefined || (was === 'null' && is !== was));
      if (isNew) added.push(`${section}: ${key} = ${is}`);
      else if (!is || !keeps(was, is)) broken.push(`${section}: ${key} was ${was}, and is ${is ?? 'gone'}`);
      grown[section][key] = isNew ? is : was;
    }
  }
  return { broken, added, grown };
}
