import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { LifeboatError, type ErrorCode } from '#shared/errors.ts';

/** A path typed in the window. No shell has expanded `~`, and there is no working folder to be relative to. */
export function typedPath(path: string, code: ErrorCode): string {
  if (/^~($|[\\/])/.test(path)) return join(homedir(), path.slice(1));
  if (isAbsolute(path)) return path;
  throw new LifeboatError(code, `"${path}" is not a full path; give all of it, or start it with ~/.`);
}
