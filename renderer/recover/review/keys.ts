import type { Queue } from './queue.svelte.ts';

export const DECISION_KEYS = { mirror: 'M', server: 'S', merged: 'B' } as const;

type Actions = Record<string, ((queue: Queue) => void) | undefined>;

const MOVES: Actions = {
  j: (queue) => queue.move(1),
  k: (queue) => queue.move(-1),
  n: (queue) => queue.skip(),
};
const ARROWS: Actions = { arrowdown: MOVES.j, arrowup: MOVES.k };
/** A key that is held down does these once. */
const DEEDS: Actions = {
  m: (queue) => queue.decide('mirror'),
  s: (queue) => queue.decide('server'),
  b: (queue) => queue.decide('merged'),
  x: (queue) => queue.decide(null),
  u: (queue) => queue.undo(),
  f: (queue) => queue.askBulk('folder'),
  a: (queue) => queue.askBulk('filter'),
};
const FIELDS = 'input:not([type=range], [type=radio], [type=checkbox]), textarea, select';
/** These have their own use for the arrows. */
const ARROW_USERS = 'input, [tabindex="0"]:not([role=listbox])';

/** The letter, or on a keyboard that types no Latin ones, the letter that QWERTY has there. */
function keyOf({ key, code }: KeyboardEvent): string {
  return (/^\P{ASCII}$/u.test(key) ? code.replace('Key', '') : key).toLowerCase();
}

/** The queue has the keys unless some other control does. */
export function isFor(box: HTMLElement, { target }: KeyboardEvent): boolean {
  return target instanceof Element && (box.contains(target) || target.matches('body, [tabindex="-1"]'));
}

export function pressKey(event: KeyboardEvent, queue: Queue, search: () => void): void {
  const { target } = event;
  if (!(target instanceof Element) || target.matches(FIELDS) || document.querySelector('dialog[open]'))
    return;
  const key = keyOf(event);
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.altKey || (isCommand && (key !== 'z' || event.shiftKey))) return;
  const deed = DEEDS[isCommand ? 'u' : key];
  const move = MOVES[key] ?? (target.matches(ARROW_USERS) ? undefined : ARROWS[key]);
  const action = key === '/' ? search : (deed ?? move);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  if (!(deed && event.repeat)) action(queue);
}
