import type { Duplex } from 'node:stream';
import type { LifeboatError } from '#shared/errors.ts';
import type { HostSettings } from './config.ts';
import { cancelled, hungUp, lost, notSsh, timedOut } from './failures.ts';
import type { Carrier, OpenCarrier } from './route/carrier.ts';
import { DEFAULT_CONNECT_SECONDS, type SilenceWatch, watchSilence } from './silence.ts';

export const SOFTWARE = 'Lifeboat';
const GREETING_KEPT = 16_384;

/** The bytes to and from a server, and the one place that knows why they stopped. The first reason wins. */
export class Wire {
  readonly stream: Duplex;
  /** When the real wire, under any jump hosts, was dialled. */
  readonly dialledAt: number;
  failure: LifeboatError | undefined;
  isOpen = true;
  /** Resolves when the wire closes, for whatever reason. */
  readonly closed: Promise<void>;
  private announceClosed = (): void => undefined;
  private readonly carrier: Carrier;
  private watch: SilenceWatch;
  private greeting = '';
  private readonly cancel = (): void => this.close(cancelled());

  constructor(
    private readonly settings: HostSettings,
    open: OpenCarrier,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.closed = new Promise((resolve) => (this.announceClosed = resolve));
    const carrier = open((failure) => this.close(failure));
    this.carrier = carrier;
    this.stream = carrier.stream;
    this.dialledAt = carrier.dialledAt;
    // A server waits for this line before it offers its algorithms, and ssh2 is still being loaded.
    this.stream.write(`SSH-2.0-${SOFTWARE}\r\n`);
    this.stream.on('error', () => this.drop()).on('end', () => this.drop());
    signal?.addEventListener('abort', this.cancel);

    const seconds = settings.connectTimeoutSeconds ?? carrier.patienceSeconds ?? DEFAULT_CONNECT_SECONDS;
    this.watch = watchSilence(carrier.heard, seconds * 1000, () => {
      const isStranger = this.greeting && !this.speaksSsh();
      this.close(isStranger ? notSsh(settings, this.greeting) : this.explained(timedOut(settings)));
    });
    if (signal?.aborted) this.cancel();
  }

  /** Call once ssh2 has paused the stream: listening sooner would take bytes from it. */
  noteGreeting(): void {
    const note = (data: Buffer): void => {
      this.greeting += data.toString('latin1');
      if (this.speaksSsh() || this.greeting.length > GREETING_KEPT) this.stream.off('data', note);
    };
    this.stream.on('data', note);
  }

  speaksSsh(): boolean {
    return /^SSH-/m.test(this.greeting);
  }

  /** Replaces the time limit on connecting. Silence does not count while `isExcused()`. */
  closeOnSilence(limitMs: number, failure: LifeboatError, isExcused: () => boolean): void {
    if (!this.isOpen) return;
    this.watch.stop();
    let excuses = 0;
    const heard = (): number => this.carrier.heard() + (isExcused() ? ++excuses : excuses);
    this.watch = watchSilence(heard, limitMs, () => this.close(failure));
  }

  /** Both directions of the real wire, so with what jump hosts add. */
  bytes(): number {
    return this.carrier.bytes();
  }

  isHeldUp(): boolean {
    return this.carrier.isHeldUp?.() ?? false;
  }

  /** The other end hung up, or sent what ssh2 could not take. */
  drop(why?: Error): void {
    if (this.speaksSsh()) this.close(this.explained(lost(this.settings, why)));
    else
      this.close(
        this.explained(this.greeting ? notSsh(this.settings, this.greeting) : hungUp(this.settings)),
      );
  }

  close(failure?: LifeboatError): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.failure = failure;
    this.watch.stop();
    this.signal?.removeEventListener('abort', this.cancel);
    this.carrier.close();
    this.announceClosed();
  }

  private explained(failure: LifeboatError): LifeboatError {
    return this.carrier.explain?.(failure) ?? failure;
  }
}
