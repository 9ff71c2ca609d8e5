import { spawn } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { installedProgram } from '../../disk/program.ts';
import { ON_WINDOWS } from '../../disk/system.ts';
import type { Bridge } from './bridge.ts';

/**
 * Descriptor 3 is a lifeline: it closes when Lifeboat stops ssh, or dies in any way, and the whole process group
 * goes with it. The shell itself leaves at once, since a worker thread may end too soon to reap a child.
 */
const KEEPER = `
folder=$1; shift
{ trap '' TERM; read -r _ <&3; kill 0; rm -rf "$folder"; } >/dev/null 2>&1 4<&- 5>&- &
{ "$@"; kill 0; } <&4 >&5 3<&- 4<&- 5>&- &
`;

export interface SshProcess {
  input: Writable;
  output: Readable;
  log: Readable;
  stop(): void;
}

/** Starts `ssh` with no terminal, so that it can ask only through the bridge, and cannot outlive Lifeboat. */
export function startSsh(args: string[], { folder, environment: env }: Bridge): SshProcess {
  const ignore = (): void => undefined;
  if (ON_WINDOWS) {
    // There Node puts its children in a job that ends with it.
    const child = spawn(installedProgram('ssh'), args, { env, windowsHide: true }).on('error', ignore);
    child.stdin.on('error', ignore);
    const stop = (): void => {
      child.kill();
      child.stdout.destroy();
    };
    return { input: child.stdin, output: child.stdout, log: child.stderr, stop };
  }
  const child = spawn('/bin/sh', ['-c', KEEPER, 'lifeboat', folder, 'ssh', ...args], {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe', 'pipe'],
  }).on('error', ignore);
  const [, , log, lifeline, input, output] = child.stdio as unknown as [
    null,
    null,
    Readable,
    Writable,
    Writable,
    Readable,
  ];
  for (const stream of [log, lifeline, input, output]) stream.on('error', ignore);
  // Node drains, once the shell has left, any stream that nobody listens to in this way.
  output.on('readable', ignore);
  child.once('exit', () => setImmediate(() => output.off('readable', ignore)));
  return {
    input,
    output,
    log,
    stop: () => [lifeline, input, output, log].forEach((stream) => stream.destroy()),
  };
}
