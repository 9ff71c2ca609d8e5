// Starts the commands of ssh_config as OpenSSH does, and sees that each one ends.
import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { installedProgram } from '../../disk/program.ts';
import { ON_WINDOWS } from '../../disk/system.ts';
import type { Directive } from '../config-file.ts';
import { cancelled, failure } from '../failures.ts';

const TEST_SECONDS = 60;
const GRACE_MS = 500;
/** A quoted name, a full path up to its extension even with spaces in it, or else the first word. */
const WINDOWS_PROGRAM = /^(?:"([^"]*)"|([a-z]:[\\/][^":]*?\.(?:exe|cmd|bat))(?=\s|$)|(\S+))\s*(.*)$/is;

export interface Launch {
  program: string;
  args: string[];
  options: SpawnOptions;
}

function inShell(command: string, platform: NodeJS.Platform): Launch {
  if (platform !== 'win32')
    return { program: process.env.SHELL || '/bin/sh', args: ['-c', command], options: {} };
  // With /s, cmd.exe takes off the outer quotes and leaves the rest alone.
  const args = ['/d', '/s', '/c', `"${command}"`];
  return { program: process.env.ComSpec ?? 'cmd.exe', args, options: { windowsVerbatimArguments: true } };
}

/** Windows' OpenSSH gives a ProxyCommand to no shell: the program splits the rest of the line itself. */
export function proxyLaunch(command: string, platform = process.platform): Launch {
  if (platform !== 'win32') return inShell(`exec ${command}`, platform);
  const [, quoted, fullPath, word, rest = ''] = WINDOWS_PROGRAM.exec(command) ?? [];
  const program = quoted ?? fullPath ?? word ?? '';
  if (/\.(cmd|bat)$/i.test(program)) return inShell(`"${program}" ${rest}`, platform);
  return {
    program,
    args: rest ? [rest] : [],
    options: { windowsVerbatimArguments: true, argv0: `"${program}"` },
  };
}

/**
 * A command that may not prompt gets a session of its own. It has no terminal to wait on there,
 * and whatever it starts can be ended with it.
 */
export function launch(
  { program, args, options }: Launch,
  stdio: 'pipe' | 'ignore',
  mayPrompt: boolean,
): { child: ChildProcess; stop: () => void } {
  const detached = !mayPrompt && !ON_WINDOWS;
  const env = mayPrompt ? process.env : { ...process.env, SSH_ASKPASS_REQUIRE: 'never' };
  const child = spawn(installedProgram(program), args, {
    ...options,
    stdio,
    env,
    detached,
    windowsHide: true,
  });
  /** Whether anything was still there to take the signal. */
  const send = (signal: NodeJS.Signals | 0): boolean => {
    if (!child.pid) return false;
    try {
      return detached
        ? process.kill(-child.pid, signal)
        : child.kill(ON_WINDOWS && signal ? 'SIGKILL' : signal);
    } catch {
      return false;
    }
  };
  const stop = (): void => {
    for (const pipe of child.stdio) pipe?.destroy();
    if (!send('SIGHUP')) return;
    const timer = setTimeout(() => send('SIGKILL'), GRACE_MS);
    // A shell may obey the hang-up and leave behind what it started.
    child.once('exit', () => send(0) || clearTimeout(timer));
  };
  return { child, stop };
}

/** Whether the command of a `Match exec` succeeds. One that gives no answer must not pass for a no. */
export function runTest(line: Directive, command: string, signal: AbortSignal | undefined): Promise<boolean> {
  if (signal?.aborted) return Promise.reject(cancelled());
  const { child, stop } = launch(inShell(command, process.platform), 'ignore', false);
  return new Promise((resolve, reject) => {
    const giveUp = (error: Error): void => {
      forget();
      stop();
      reject(error);
    };
    const fail = (problem: string): void => {
      const where = `line ${line.line} of ${line.file}`;
      giveUp(failure('unreachable', `The Match exec command on ${where} ${problem}; try it in a terminal.`));
    };
    const cancel = (): void => giveUp(cancelled());
    const timer = setTimeout(() => fail(`did not end in ${TEST_SECONDS} seconds`), TEST_SECONDS * 1000);
    const forget = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
    };
    signal?.addEventListener('abort', cancel);
    child.on('error', (error: NodeJS.ErrnoException) => fail(`could not be started (${error.code})`));
    child.once('exit', (code, killer) => {
      if (code === null) return fail(`was ended by ${killer}`);
      forget();
      resolve(code === 0);
    });
  });
}
