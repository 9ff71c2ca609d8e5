import { spawn } from 'node:child_process';
import { type BytePath, display, parentOf } from '../engine/tree/names.ts';

/** A file manager that fails does so at once; one that works may not exit until its window is closed. */
const PATIENCE_MS = 1500;

/**
 * The command that shows `place` in its folder, or undefined with no desktop. None is given the item to open,
 * since opening a script, or a folder that macOS takes for an application, would run it.
 */
export function revealCommand(
  place: BytePath,
  platform: NodeJS.Platform,
  env: NodeJS.ProcessEnv,
): [program: string, ...words: string[]] | undefined {
  if (platform === 'win32' || platform === 'darwin') {
    if (env['SSH_CONNECTION']) return undefined;
    if (platform === 'darwin') return ['/usr/bin/open', '-R', display(place)];
    const explorer = `${env['SystemRoot'] ?? 'C:\\Windows'}\\explorer.exe`;
    return place.includes('"') ? undefined : [explorer, `/select,"${display(place).replaceAll('/', '\\')}"`];
  }
  if (!env['DISPLAY'] && !env['WAYLAND_DISPLAY']) return undefined;
  // An address can carry bytes that are not text, which an argument cannot.
  const escape = (byte: string): string => `%${byte.charCodeAt(0).toString(16).padStart(2, '0')}`;
  return ['xdg-open', `file://${parentOf(place).replace(/[^\w/.-]/g, escape)}/`];
}

/** Whether a file manager took it. */
export function reveal(place: BytePath): Promise<boolean> {
  const [program, ...words] = revealCommand(place, process.platform, process.env) ?? [];
  if (!program) return Promise.resolve(false);
  return new Promise((resolve) => {
    const options = { stdio: 'ignore', detached: true, windowsVerbatimArguments: true } as const;
    const child = spawn(program, words, { ...options, argv0: program.split('\\').at(-1) });
    child.once('error', () => resolve(false));
    // Explorer exits with 1 when it has worked.
    child.once('exit', (code) => resolve(code === 0 || process.platform === 'win32'));
    child.unref();
    setTimeout(resolve, PATIENCE_MS, true).unref();
  });
}
