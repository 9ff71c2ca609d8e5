/** `*` is any text, `?` is one character, and a function says which characters will do. */
export type Step = string | ((character: string) => boolean);

/** Only the last `*` is ever widened. As a regular expression, each would multiply the time of a near miss. */
export function matchesSteps(steps: ArrayLike<Step>, text: string): boolean {
  let [next, star, starEnd] = [0, -1, 0];
  for (let at = 0; at < text.length;) {
    const [step, character] = [steps[next], text.charAt(at)];
    if (step === '*') [star, starEnd] = [next++, at];
    else if (typeof step === 'function' ? step(character) : step === '?' || step === character)
      [next, at] = [next + 1, at + 1];
    else if (star >= 0) [next, at] = [star + 1, ++starEnd];
    else return false;
  }
  while (steps[next] === '*') next++;
  return next === steps.length;
}

/** OpenSSH's wildcards. */
export const matchesPattern: (pattern: string, text: string) => boolean = matchesSteps;

/** True if some pattern matches, and none of those that begin with `!`. */
export function matchesList(patterns: readonly string[], text: string): boolean {
  const matching = patterns.filter((pattern) => matchesPattern(pattern.replace(/^!/, ''), text));
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}
