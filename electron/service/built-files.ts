import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A path under `dist/`. Whichever bundle this lands in, that bundle is directly inside `dist/node/`. */
export function builtFile(path: string): string {
  return join(dirname(fileURLToPath(import.meta.url)), '..', path);
}
