// One line of authorized_keys. Whatever a path or a name holds, it reaches the helper as it is.
import { posix } from 'node:path';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { PublicKey } from './public-key.ts';

/** Older versions of sshd skip a longer line. */
const MAX_LINE_BYTES = 8192;
const PLAIN = /^[\w/.][\w/.-]*$/;

/** What a key may do on one server. Paths are the server's. */
export interface Grant {
  trees: string[];
  reports?: { folder: string; machine: string } | undefined;
}

export interface Terms {
  python: string;
  helper: string;
  /** `YYYY-MM-DD` */
  expires?: string | undefined;
}

function refuse(message: string): never {
  throw new LifeboatError('usage', printable(message));
}

/** Leaves nothing that means anything to sshd, or to sh, csh or fish. */
function encoded(value: string): string {
  return value.replace(/[^\w/.-]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
}

/** The shell must read these two itself, so they can only be quoted. */
function program(path: string): string {
  if (PLAIN.test(path)) return path;
  if (/^$|^[-~]|['"\\!\p{Cc}]/u.test(path)) {
    refuse(
      `"${path}" cannot name a program in authorized_keys; give a path that does not begin with - or ~, and has no quote, backslash or exclamation mark.`,
    );
  }
  return `'${path}'`;
}

function checkFolders({ trees, reports }: Grant): void {
  const climbing = [...trees, reports?.folder].find((path) => path?.split('/').includes('..'));
  if (climbing) refuse(`"${climbing}" holds "..", which a confined key may not use; give the plain path.`);
  if (!reports) return;
  const closed = (path: string): string => posix.join(posix.isAbsolute(path) ? '/' : '~', path, '/');
  const holder = trees.find((tree) => closed(reports.folder).startsWith(closed(tree)));
  if (holder)
    refuse(`The fleet folder "${reports.folder}" lies inside "${holder}", which is only read; move it out.`);
}

/** Checks a date as a person typed it. */
export function expiryDate(typed: string, now = new Date()): string {
  const date = typed.trim().replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3');
  const start = new Date(`${date}T00:00:00`);
  if (!/^\d{4}-\d\d-\d\d$/.test(date) || start.getDate() !== Number(date.slice(8)))
    refuse(`"${typed}" is not a date; write it as year-month-day, such as ${now.getFullYear() + 1}-06-30.`);
  if (start <= now) refuse(`A key that expires on ${date} would never work; give a later date.`);
  return date;
}

export function authorizedLine(key: PublicKey, grant: Grant, { python, helper, expires }: Terms): string {
  checkFolders(grant);
  const { trees, reports } = grant;
  const day = expires?.replaceAll('-', '');
  const command = [
    `${program(python)} -I -S ${program(helper)}`,
    ...trees.map((tree) => `tree=${encoded(tree)}`),
    ...(reports ? [`reports=${encoded(reports.folder)}`, `machine=${encoded(reports.machine)}`] : []),
    ...(day ? [`expires=${day}`] : []),
  ].join(' ');
  const options = ['restrict', ...(day ? [`expiry-time="${day}"`] : []), `command="${command}"`];
  const label = reports ? `lifeboat@${reports.machine}` : key.comment;
  const line = `${options.join(',')} ${key.type} ${key.blob} ${label.replace(/[^\w@.-]/g, '_')}`.trimEnd();
  if (Buffer.byteLength(line) >= MAX_LINE_BYTES)
    refuse('The line would be longer than the 8 KiB that sshd reads; name a folder that holds these trees.');
  return line;
}
