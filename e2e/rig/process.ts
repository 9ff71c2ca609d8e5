import { spawn, type SpawnOptions } from 'node:child_process';

export interface Outcome {
  code: number | null;
  stdout: string;
  stderr: string;
  seconds: number;
}

/** Starts a program. `done` resolves with its exit code, output and wall time. */
export function start(program: string, args: string[], options: SpawnOptions = {}) {
  const began = performance.now();
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const done = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code) => resolve({ code, ...output, seconds: (performance.now() - began) / 1000 }));
  });

  /** Resolves once the program has printed `pattern`, and rejects if it ends first. */
  const printed = (pattern: RegExp) =>
    new Promise<RegExpExecArray>((resolve, reject) => {
      const look = () => {
        const match = pattern.exec(output.stdout) ?? pattern.exec(output.stderr);
        if (match) resolve(match);
      };
      look();
      child.stdout?.on('data', look);
      child.stderr?.on('data', look);
      done.then(() => reject(new Error(`${program} ended before ${pattern}: ${output.stderr}`)), reject);
    });

  return { child, output, done, printed };
}

export const run = (program: string, args: string[], options?: SpawnOptions) =>
  start(program, args, options).done;

/** Like `run`, but an exit code other than 0 throws. */
export async function must(program: string, args: string[], options?: SpawnOptions) {
  const result = await run(program, args, options);
  if (result.code === 0) return result;
  throw new Error(`${program} ${args.join(' ')} exited ${result.code}:\n${result.stderr}${result.stdout}`);
}

export const bash = (script: string, cwd?: string) => must('bash', ['-euc', script], { cwd });
