import { LifeboatError } from '#shared/errors.ts';
import { typedPath } from '../disk/files.ts';
import { parseSource, type Source } from '../ssh/source.ts';

/** A colon after a slash, or after a drive's letter, belongs to a local path. */
const ON_A_SERVER = /^(?![A-Z]:[/\\]|[a-z]:\\|[/\\~.])[^/]*:/;

/** A folder on a server, or the absolute path of one on this computer. */
export function parsePlace(location: string): Source | string {
  if (location.trim() === '')
    throw new LifeboatError('usage', "The fleet's folder is blank; write it as host:path.");
  return ON_A_SERVER.test(location.trimStart()) ? parseSource(location) : typedPath(location);
}
