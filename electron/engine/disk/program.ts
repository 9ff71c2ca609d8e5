import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { ON_WINDOWS } from './system.ts';

/**
 * What to start for a program's bare name. Windows would look in the current folder before the PATH, and that may
 * be a mirror, which holds whatever its server sent. One that is not installed gets a path where nothing is.
 */
export function installedProgram(name: string): string {
  if (!ON_WINDOWS || /[\\/]/.test(name)) return name;
  const file = /\.(exe|com)$/i.test(name) ? name : `${name}.exe`;
  const folders = (process.env.PATH ?? '').split(delimiter).map((folder) => folder.replaceAll('"', ''));
  const places = folders.filter(isAbsolute).map((folder) => join(folder, file));
  return places.find(existsSync) ?? join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', file);
}
