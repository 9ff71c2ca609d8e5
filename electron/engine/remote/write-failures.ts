// What ends a whole job that writes a tree, whichever program does the writing.
import { LifeboatError } from '#shared/errors.ts';

export function targetFull(where: string): LifeboatError {
  const message = `The disk that holds ${where} is full; what has landed there is whole and the mirror is untouched, so free some space there and run this again.`;
  return new LifeboatError('disk-full', message);
}

export function targetUnwritable(where: string, why: string): LifeboatError {
  const message = `Lifeboat cannot write to ${where} (${why}); the mirror is untouched, so have writing allowed there, or choose another place.`;
  return new LifeboatError('folder-unusable', message);
}
