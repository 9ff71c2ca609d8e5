import net from 'node:net';
import type { LifeboatError } from '#shared/errors.ts';
import type { HostSettings } from './config.ts';
import type { ConnectOptions } from './connection.ts';
import { cancelled, cannotDial, hungUp, lost, notSsh, timedOut } from './failures.ts';
import { type SilenceWatch, watchSilence } from './silence.ts';

const DEFAULT_CONNECT_SECONDS = 30;
export const SOFTWARE = 'Lifeboat';
const GREETING_KEPT = 16_384;

/** The bytes to and from a server, and the one place that knows why they stopped. The first reason wins. */
export class Wire {
  readonly socket: net.Socket;
  failure: LifeboatError | undefined;
  isOpen = true;
  readonly dialledAt = performance.now();
  /** Resolves when the wire closes, for whatever reason. */
  readonly closed: Promise<void>;
  private announceClosed = (): void => undefined;
  private watch: SilenceWatch;
  private greeting = '';
  private readonly cancel = (): void => this.close(cancelled());

  constructor(
    private readonly settings: HostSettings,
    private readonly signal: AbortSignal | undefined,
    onStep?: ConnectOptions['onStep'],
  ) {
    this.closed = new Promise((resolve) => (this.announceClosed = resolve));
    const socket = net.connect({
      host: settings.hostName,
      port: settings.port,
      noDelay: true,
      // Node gives each of a name's addresses but the last 250 ms, less than a satellite's round trip.
      autoSelectFamilyAttemptTimeout: 2000,
    });
    this.socket = socket;
    // A server waits for this line before it offers its algorithms, and ssh2 is still being loaded.
    socket.write(`SSH-2.0-${SOFTWARE}\r\n`);
    if (net.isIP(settings.hostName)) onStep?.('lookup', settings.hostName);
    socket.once('lookup', (error, address) => error ?? onStep?.('lookup', address));
    let isConnected = false;
    socket.once('connect', () => {
      isConnected = true;
      onStep?.('connection', `${socket.remoteAddress}, port ${settings.port}`);
    });
    socket.on('error', (error) => (isConnected ? this.drop() : this.close(cannotDial(settings, error))));
    socket.on('end', () => this.drop());
    signal?.addEventListener('abort', this.cancel);

    const limitMs = (settings.connectTimeoutSeconds ?? DEFAULT_CONNECT_SECONDS) * 1000;
    this.watch = watchSilence(
      () => socket.bytesRead,
      limitMs,
      () =>
        this.close(this.greeting && !this.speaksSsh() ? notSsh(settings, this.greeting) : timedOut(settings)),
    );
    if (signal?.aborted) this.cancel();
  }

  /** Call once ssh2 has paused the socket: listening sooner would take bytes from it. */
  noteGreeting(): void {
    const note = (data: Buffer): void => {
      this.greeting += data.toString('latin1');
      if (this.speaksSsh() || this.greeting.length > GREETING_KEPT) this.socket.off('data', note);
    };
    this.socket.on('data', note);
  }

  speaksSsh(): boolean {
    return /^SSH-/m.test(this.greeting);
  }

  /** Replaces the time limit on connecting. Silence does not count while `isExcused()`. */
  closeOnSilence(limitMs: number, failure: LifeboatError, isExcused: () => boolean): void {
    if (!this.isOpen) return;
    this.watch.stop();
    let excuses = 0;
    const heard = (): number => this.socket.bytesRead + (isExcused() ? ++excuses : excuses);
    this.watch = watchSilence(heard, limitMs, () => this.close(failure));
  }

  bytes(): number {
    return this.socket.bytesRead + this.socket.bytesWritten;
  }

  /** The other end hung up, or sent what ssh2 could not take. */
  drop(why?: Error): void {
    if (this.speaksSsh()) this.close(lost(this.settings, why));
    else this.close(this.greeting ? notSsh(this.settings, this.greeting) : hungUp(this.settings));
  }

  close(failure?: LifeboatError): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.failure = failure;
    this.watch.stop();
    this.signal?.removeEventListener('abort', this.cancel);
    this.socket.destroy();
    this.announceClosed();
  }
}
