import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { SecretRequest } from '#shared/secrets.ts';

export function canAsk(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Undefined after Ctrl-C or Ctrl-D, or once `withdrawn`. */
function ask(prompt: string, output: Writable, withdrawn?: AbortSignal): Promise<string | undefined> {
  const lines = createInterface({
    input: process.stdin,
    output,
    terminal: true,
    historySize: 0,
    signal: withdrawn,
  });
  return new Promise<string | undefined>((resolve) => {
    lines.once('close', () => resolve(undefined)).question(prompt, resolve);
  }).finally(() => lines.close());
}

export async function confirm(question: string): Promise<boolean> {
  const answer = await ask(`${printable(question)} [y/N] `, process.stderr);
  if (answer === undefined) process.stderr.write('\n');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}

/** For a step that needs `--yes` where nobody can be asked. */
export async function approved(yes: boolean | undefined, question: string): Promise<boolean> {
  if (yes) return true;
  if (canAsk()) return confirm(question);
  throw new LifeboatError(
    'usage',
    `Nothing was changed, since there is no terminal to ask "${question}"; add --yes to go ahead, or --dry-run to see the plan.`,
  );
}

export async function askSecret(
  { kind, prompt, retry }: SecretRequest,
  withdrawn?: AbortSignal,
): Promise<string | undefined> {
  if (kind === 'notice') {
    process.stderr.write(`${prompt}\n`);
    if (withdrawn && !withdrawn.aborted) await once(withdrawn, 'abort');
    return undefined;
  }
  const answer = ask('', new Writable({ write: (_typed, _encoding, done) => done() }), withdrawn);
  process.stderr.write(`${retry ? 'That was not it. ' : ''}${prompt.replace(/:?$/, ':')} `);
  return answer.finally(() => process.stderr.write('\n'));
}
