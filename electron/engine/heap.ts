import { setFlagsFromString } from 'node:v8';

/** Left alone, V8 lets garbage grow to three times what is in use. This holds for every thread of the process. */
export function capHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=25');
}
