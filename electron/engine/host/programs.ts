import { execFile } from 'node:child_process';
import { win32 } from 'node:path';

const TIMEOUT_MS = 30_000;

export interface Ran {
  ok: boolean;
  output: string;
  /** Why it failed, in the program's own words if it had any. */
  complaint: string;
}

/** Runs one of the system's programs with no shell. It never rejects. */
export type RunProgram = (
  command: string[],
  options?: { env?: Record<string, string>; timeoutMs?: number },
) => Promise<Ran>;

export const runProgram: RunProgram = ([program = '', ...args], { env, timeoutMs = TIMEOUT_MS } = {}) =>
  new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, timeout: timeoutMs, windowsHide: true };
    const child = execFile(program, args, options, (error, output, errors) => {
      const cause = error?.code === 'ENOENT' ? 'it is not installed' : 'it gave no answer';
      resolve({ ok: !error, output, complaint: errors.trim().replace(/\s+/g, ' ') || cause });
    });
    // PowerShell waits for the end of its input.
    child.stdin?.end();
  });

/** By its full path: Windows would look in the current folder first, which may be a mirror. */
export const windowsProgram = (name: string): string =>
  win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name);
