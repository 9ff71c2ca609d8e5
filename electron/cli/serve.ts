import { type Command, InvalidArgumentError } from 'commander';
import { toFailure } from '#shared/errors.ts';
import { defaultHome } from '../engine/index.ts';
import { command, type CommonOptions, fail, print, printJson } from './run.ts';

interface Options extends CommonOptions {
  port?: number;
  open?: boolean;
}

export function registerServe(program: Command): void {
  command(program, 'serve', 'show the app in a browser on this computer')
    .option('--port <number>', 'the loopback port to listen on (default: any free one)', parsePort)
    .option('--open', 'also open it in the default browser')
    .action((options: Options) =>
      serve(options).catch((error: unknown) => fail(toFailure(error), options.json)),
    );
}

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

/** With `announce`, the address goes there and is not printed. */
export async function serve(
  { port = 0, open, json }: Options,
  announce?: (address: string) => void,
): Promise<void> {
  // Loaded only here, so that the other commands start fast.
  const { createService } = await import('../service/service.ts');
  const { hostOnLoopback } = await import('../service/web/host.ts');
  const service = createService(defaultHome());
  // Standard output holds the address alone.
  service.onAlert(({ at, title, message }) => print([`${at} ${title}. ${message}`], process.stderr));
  const host = await hostOnLoopback(service, port);

  const stopped = interruption();
  if (announce) announce(host.address);
  else if (json) printJson({ address: host.address });
  else print([host.address]);
  if (process.stderr.isTTY && !announce)
    print(['Lifeboat is at that address until you press Ctrl-C.'], process.stderr);
  if (open) void openBrowser(host.address);

  await stopped;
  host.close();
  await service.close();
}

/** The first signal ends the jobs in good order. The handlers then go, so a second kills. */
function interruption(): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      process.off('SIGINT', stop).off('SIGTERM', stop);
      resolve();
    };
    process.on('SIGINT', stop).on('SIGTERM', stop);
  });
}

async function openBrowser(address: string): Promise<void> {
  const giveUp = (): void =>
    print(['No browser could be opened; paste the address into one.'], process.stderr);
  try {
    const { default: open } = await import('open');
    (await open(address)).once('exit', (code) => code && giveUp());
  } catch {
    giveUp();
  }
}
