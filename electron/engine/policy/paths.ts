import { homedir, userInfo } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import { BACKSLASH_HINT, refuse } from './faults.ts';

/** In double quotes, `D:\new\film` is valid TOML: a line break and a form feed. */
export function plainText(text: string): string {
  if (/\p{Cc}/u.test(text)) refuse(`It holds a control character; ${BACKSLASH_HINT}.`);
  return text;
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return refuse('This account has no name to put for {user}.');
  }
}

/** Fills in `{user}` and `{machine}`. */
export function withNames(text: string, machine: string, encode = (name: string) => name): string {
  return text.replace(/\{(user|machine)\}/g, (_, name) => encode(name === 'user' ? userName() : machine));
}

/** The same where any other variable would silently become part of a name. */
export function withOnlyNames(text: string, machine: string): string {
  const [stray] =
    /\$\{\w+\}|\{(?!(?:user|machine)\})\w+\}|\$(?:USER|HOME|HOSTNAME)\b|%[A-Z]{4,}%/i.exec(text) ?? [];
  if (stray) refuse(`${stray} is not filled in; write ~, {user} or {machine}.`);
  return withNames(plainText(text), machine);
}

/** With `beside`, a relative path starts from that file's folder. */
export function localPath(typed: string, machine: string, beside?: string): string {
  const text = withOnlyNames(typed, machine);
  // One policy serves every system, so below the home either slash will do.
  if (/^~($|[\\/])/.test(text)) return resolve(homedir(), ...text.split(/[\\/]/).slice(1));
  if (isAbsolute(text)) return resolve(text);
  if (/^([a-z]:|\\\\)/i.test(text)) refuse(`${text} is not a full path on this system; begin it with ~.`);
  if (beside === undefined || text === '') refuse(`"${text}" is not a full path; begin it with ~ or /.`);
  return resolve(dirname(beside), text);
}
