import { mirrorRoute } from './routes.ts';

let asked: string | undefined;

/** Opens a mirror's test and starts it. Its address alone starts nothing: on a thin line, a test has a cost. */
export function goAndTest(name: string): void {
  asked = name;
  location.assign(mirrorRoute(name, 'connection'));
}

/** True once for each `goAndTest`. */
export function wasAskedFor(name: string): boolean {
  const was = asked === name;
  asked = undefined;
  return was;
}
