// What every command shares: its context, its two forms of output, and the exit codes.
import { type Command, Option } from 'commander';
import { type Failure, hasCode, toFailure } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import { type Context, defaultHome } from '../engine/index.ts';
import { ProgressLine } from './progress.ts';
import { askSecret, canAsk, confirm } from './terminal.ts';

export const EXIT = { fine: 0, failed: 1, usage: 2, held: 3, attention: 4 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export interface Outcome {
  json: object;
  /** The same for a person, a line each. */
  lines: string[];
  exit?: ExitCode;
}

export interface CommonOptions {
  json?: boolean;
  hostKey?: string;
  limit?: number | 'auto';
}

export const hostKeyOption = (): Option =>
  new Option(
    '--host-key <fingerprint>',
    'accept a host that is not known yet, if its key has this fingerprint; repeat it for jump hosts',
  ).argParser((fingerprint, earlier?: string) => (earlier ? `${earlier},${fingerprint}` : fingerprint));

/** Adds a command with the options that all of them take. */
export function command(program: Command, name: string, summary: string): Command {
  return program.command(name).description(summary).option('--json', 'print one JSON document');
}

function exitCodeOf({ code }: Failure): ExitCode {
  return ['usage', 'bad-source', 'bad-name'].includes(code) ? EXIT.usage : EXIT.failed;
}

/** Names and messages can come from a server, so nothing reaches the terminal with its control characters. */
export function print(lines: string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${lines.map(printable).join('\n')}\n`);
}

export function printJson(document: object): void {
  process.stdout.write(`${JSON.stringify(document, undefined, 2)}\n`);
}

export function fail(failure: Failure, json: boolean | undefined): void {
  const isList = failure.code === 'bad-plan' || failure.code === 'bad-policy';
  if (json) printJson({ error: failure });
  else print(isList ? failure.message.split('\n') : [failure.message], process.stderr);
  process.exitCode = exitCodeOf(failure);
}

let progress: ProgressLine | undefined;

/** Takes the progress line off the screen, before something else is written. */
export function clearProgress(): void {
  progress?.clear();
}

/** Keeps the progress line away for as long as a question stands. */
export function withoutProgress<Result>(asking: () => Promise<Result>): Promise<Result> {
  return progress?.without(asking) ?? asking();
}

/** Runs a command's work and reports it. The first Ctrl-C cancels in good order, and a second kills. */
export async function run(
  options: CommonOptions,
  work: (context: Context) => Promise<Outcome> | Outcome,
): Promise<void> {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  process.once('SIGINT', abort).once('SIGTERM', abort);
  progress = process.stderr.isTTY ? new ProgressLine(process.stderr) : undefined;
  const context: Context = {
    home: defaultHome(),
    signal: cancel.signal,
    ...(options.limit === 'auto' ? { backOff: true } : { limit: options.limit }),
    onProgress: progress?.show.bind(progress),
    askSecret: canAsk() ? (...asked) => withoutProgress(() => askSecret(...asked)) : undefined,
  };
  try {
    const { json, lines, exit = EXIT.fine } = await work(context);
    clearProgress();
    if (options.json) printJson(json);
    else print(lines);
    process.exitCode = exit;
  } catch (error) {
    clearProgress();
    fail(toFailure(error), options.json);
    if (process.env.LIFEBOAT_DEBUG) console.error(error);
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
  }
}

/** On a terminal, shows an unknown host's fingerprint and asks. Elsewhere the error names the flag that answers. */
export async function askingAboutHost<Result>(
  options: CommonOptions,
  attempt: (hostKey: string | undefined) => Promise<Result>,
): Promise<Result> {
  // Each jump host is asked about in its turn, and none twice.
  const confirmed = new Map<string | undefined, string | undefined>();
  for (let { hostKey } = options; ; hostKey = [...confirmed.values()].join()) {
    try {
      return await attempt(hostKey);
    } catch (error) {
      if (!hasCode(error, 'host-key-unknown') || options.hostKey || !canAsk()) throw error;
      const { host, fingerprint } = error.details ?? {};
      if (confirmed.has(host)) throw error;
      clearProgress();
      print(
        [`${host} is new to this computer. Its key's fingerprint is`, `  ${fingerprint}`],
        process.stderr,
      );
      if (!(await confirm('Does that match what its administrator gave you?'))) throw error;
      confirmed.set(host, fingerprint);
    }
  }
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
