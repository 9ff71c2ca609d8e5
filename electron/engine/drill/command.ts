// Runs the mirror's own command, such as a build, on a restored tree.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { LifeboatError } from '#shared/errors.ts';
import { formatDuration } from '#shared/format.ts';
import { CANCELLED } from '../caller.ts';
import { windowsProgram } from '../host/programs.ts';

const OUTPUT = { bytes: 4096, lines: 30 };
/** Something that it started and set free may keep its output open for ever. */
const LAST_OUTPUT_MS = 1000;
/** Descriptor 3 closes when Lifeboat ends, however that happens, and all that the command started ends with it. */
const TETHERED = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&- 2>&1';

export interface CommandRun {
  /** Undefined if it succeeded. */
  failure: string | undefined;
  seconds: number;
  /** The end of what it printed. */
  output: string;
}

function start(command: string, cwd: string): ChildProcess {
  return process.platform === 'win32'
    ? spawn(command, { cwd, shell: true, windowsHide: true, stdio: ['ignore', 'pipe', 'pipe'] })
    : spawn('/bin/sh', ['-c', TETHERED, 'sh', command], {
        cwd,
        detached: true,
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      });
}

function stop(child: ChildProcess): void {
  if (process.platform !== 'win32') child.stdio[3]?.destroy();
  else if (child.exitCode === null)
    spawn(windowsProgram('taskkill.exe'), ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }).on(
      'error',
      () => child.kill(),
    );
}

export async function runCommand(
  command: string,
  folder: string,
  limitSeconds: number,
  signal: AbortSignal | undefined,
): Promise<CommandRun> {
  if (signal?.aborted) throw new LifeboatError('cancelled', CANCELLED);
  const began = performance.now();
  const child = start(command, folder);
  let tail = Buffer.alloc(0);
  for (const stream of [child.stdout, child.stderr])
    stream?.on('data', (data: Buffer) => (tail = Buffer.concat([tail, data]).subarray(-OUTPUT.bytes)));
  const closed = new Promise((resolve) => child.once('close', resolve));
  const halt = (): void => stop(child);
  const overtime = AbortSignal.timeout(Math.ceil(limitSeconds * 1000));
  for (const cause of [overtime, signal]) cause?.addEventListener('abort', halt);
  try {
    const [code, killedBy] = (await once(child, 'exit')) as [number | null, string | null];
    const seconds = Math.round(performance.now() - began) / 1000;
    let failure =
      code === null ? `its command was ended by ${killedBy}` : `its command exited with code ${code}`;
    if (overtime.aborted) failure = `its command did not finish within ${formatDuration(limitSeconds)}`;
    halt();
    await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
    if (signal?.aborted) throw new LifeboatError('cancelled', CANCELLED);
    const lines = stripVTControlCharacters(tail.toString())
      .trimEnd()
      .split(/\r\n|[\r\n]/);
    return {
      failure: code === 0 ? undefined : failure,
      seconds,
      output: lines.slice(-OUTPUT.lines).join('\n'),
    };
  } finally {
    for (const cause of [overtime, signal]) cause?.removeEventListener('abort', halt);
    for (const stream of child.stdio) stream?.destroy();
  }
}
