import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Left alone, V8 lets garbage grow to three times what is in use. This holds for every thread of the process. */
export function capHeapGrowth(): void {
  setFlagsFromString('--heap-growing-percent=25');
}

/** SQLite keeps a closed catalog's file open until its statements are collected, or its thread ends. */
export async function releaseClosedCatalogs(): Promise<void> {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  await setImmediate();
}
