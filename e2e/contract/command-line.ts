import { runProgram } from '../../electron/cli/program.ts';

/** The command line, run in this process: a hundred starts of Node would cost more than all that they do. */
export function commandLineAt(home: string) {
  async function run(...words: string[]) {
    const printed = { stdout: '', stderr: '' };
    const [{ write: out }, { write: err }, { LIFEBOAT_HOME }] = [process.stdout, process.stderr, process.env];
    for (const stream of ['stdout', 'stderr'] as const)
      process[stream].write = (text) => Boolean((printed[stream] += text));
    process.env.LIFEBOAT_HOME = home;
    try {
      await runProgram(words);
      return { code: Number(process.exitCode ?? 0), ...printed };
    } finally {
      [process.stdout.write, process.stderr.write, process.exitCode] = [out, err, undefined];
      if (LIFEBOAT_HOME === undefined) delete process.env.LIFEBOAT_HOME;
      else process.env.LIFEBOAT_HOME = LIFEBOAT_HOME;
    }
  }

  /** Returns what `--json` prints, and throws on any exit code but `expected`. */
  async function json(expected: number, ...words: string[]) {
    const { code, stdout, stderr } = await run(...words, '--json');
    if (code !== expected) throw new Error(`lifeboat ${words.join(' ')} exited ${code}:\n${stdout}${stderr}`);
    return JSON.parse(stdout);
  }
  return { run, json };
}
