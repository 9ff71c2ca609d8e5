// Puts the system's refusals into words. The same code does not mean the same thing on every system.
import { LifeboatError } from '#shared/errors.ts';
import { type BytePath, display } from '../tree/names.ts';
import { ON_MACOS, ON_WINDOWS } from './system.ts';
import { IN_USE } from './windows.ts';

export const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: ON_WINDOWS ? 'not permitted, or open in another program' : 'not permitted',
  EBUSY: 'it is in use',
  EROFS: 'the disk is read-only',
  EIO: 'the disk reported an error',
  ENOENT: 'it is not there',
  ENOTDIR: 'part of that path is a file',
  ENAMETOOLONG: 'the name is too long',
  EILSEQ: 'this disk does not accept a character in that name',
  EFBIG: 'the file is too large for this disk',
};

/** macOS answers EPERM for a folder or disk that the user has not opened to this program. */
export const MACOS_CONSENT =
  'allow Lifeboat, or the terminal that runs it, in System Settings under Privacy & Security';

export function diskFull(where: string, shortBy = ''): LifeboatError {
  const message = `The disk that holds ${where} is full${shortBy}; nothing was lost, so free some space or shorten history, and try again.`;
  return new LifeboatError('disk-full', message, { errno: 'ENOSPC' });
}

function remedyFor(code: string): string {
  if (ON_WINDOWS && IN_USE.includes(code)) return 'close whatever has it open, or check its permissions';
  if (ON_MACOS && code === 'EPERM') return `unlock it in Finder, or ${MACOS_CONSENT}`;
  return code === 'EILSEQ' ? 'rename or exclude it' : 'check that disk and its permissions';
}

/** For a rename, `path` is the new name. */
export function explain(error: unknown, path: BytePath, from?: BytePath): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  if (code === 'ENOSPC' || code === 'EDQUOT') return diskFull(display(path).replace(/\/\.lifeboat\/.*/s, ''));
  // Either of the two may be the one that is in use.
  const deed = from && IN_USE.includes(code) ? `move ${display(from)} to` : 'use';
  const message = `Lifeboat could not ${deed} ${display(path)} (${CAUSES[code] ?? code}); ${remedyFor(code)}, and try again.`;
  return new LifeboatError('disk-error', message, { errno: code });
}

export function hasErrno(error: unknown, ...codes: string[]): boolean {
  return error instanceof LifeboatError && codes.includes(error.details?.errno ?? '');
}
