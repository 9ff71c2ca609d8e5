import type { LifeboatError } from '#shared/errors.ts';
import type { HostSettings } from '../config.ts';
import type { Proxy } from '../config/proxy.ts';
import type { ConnectOptions } from '../connection.ts';
import { failure } from '../failures.ts';
import { lastOfStderr } from '../stderr.ts';
import type { OpenCarrier } from './carrier.ts';
import { Relay } from './relay.ts';
import { launch, proxyLaunch } from './shell.ts';

const LONGEST_COMPLAINT = 300;
/** Between the first sign of its end and the last, such as its exit and the end of its complaint. */
const LAST_WORDS_MS = 1000;
/** Long enough to type a password for it, or to sign in with a browser. */
const ATTENDED_SECONDS = 120;

/** Messages say where the command is written, never what it is: its arguments may hold a password. */
export function overCommand(
  settings: HostSettings,
  { command, line }: Proxy & { kind: 'command' },
  { askSecret, onStep }: ConnectOptions,
): OpenCarrier {
  return () => {
    const mayPrompt = askSecret !== undefined;
    const { child, stop } = launch(proxyLaunch(command), 'pipe', mayPrompt);
    const relay = new Relay();
    let stderr = Buffer.alloc(0);
    let ending: string | undefined;
    let timer: NodeJS.Timeout | undefined;

    const end = (): void => {
      clearTimeout(timer);
      child.stdout?.destroy();
      relay.push(null);
    };
    const endSoon = (): void => void (timer ??= relay.destroyed ? undefined : setTimeout(end, LAST_WORDS_MS));
    if (child.stdout && child.stdin) relay.attach(child.stdout, child.stdin);
    child.stdout?.once('data', () => onStep?.('connection', 'through its ProxyCommand')).once('end', endSoon);
    child.stderr?.on('data', (data: Buffer) => (stderr = lastOfStderr(stderr, data)));
    child.on('error', (error: NodeJS.ErrnoException) => (ending ??= `could not be started (${error.code})`));
    child.once(
      'exit',
      (code, killer) => (ending = code === null ? `was ended by ${killer}` : `exited with ${code}`),
    );
    child.once('close', end);

    function explain({ code }: LifeboatError): LifeboatError | undefined {
      if (!ending && relay.bytesRead > 0) return undefined;
      const lines = String(stderr).split(/[\r\n]/);
      const said = lines
        .filter((text) => text.trim())
        .slice(-3)
        .join(' / ')
        .slice(-LONGEST_COMPLAINT);
      return failure(
        code,
        `The ProxyCommand for ${settings.alias} ${ending ?? 'gave no answer'}${said && ` (it said "${said}")`}; ` +
          `check your network, and line ${line.line} of ${line.file}.`,
      );
    }

    return {
      stream: relay,
      dialledAt: performance.now(),
      patienceSeconds: mayPrompt ? ATTENDED_SECONDS : undefined,
      heard: () => relay.bytesRead,
      bytes: () => relay.bytesRead + relay.bytesWritten,
      explain,
      close() {
        clearTimeout(timer);
        relay.destroy();
        stop();
      },
    };
  };
}
