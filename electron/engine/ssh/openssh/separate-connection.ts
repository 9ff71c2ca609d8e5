// For an ssh with no ControlMaster, as on Windows: each channel is a process, and a sign-in, of its own.
import { finished as onFinished } from 'node:stream';
import { LifeboatError } from '#shared/errors.ts';
import type { Channel, Connection } from '../connection.ts';
import { cancelled } from '../failures.ts';
import type { Pace } from '../pace/pacer.ts';
import { STDERR_KEPT } from '../stderr.ts';
import { ifKnown } from './arguments.ts';
import { Gate, PacedStream } from './gate.ts';
import type { Host } from './host.ts';
import type { Role, Run, RunOptions } from './run.ts';
import { signIn } from './sign-in.ts';
import type { Tally } from './tally.ts';

const STARTED = /(?:exec|subsystem) request accepted on channel \d+\r?\n/;
const REFUSED = /(?:exec|subsystem) request failed on channel|^channel \d+: open failed/m;
/** ssh's own lines, which share standard error with the program's. */
const LOGGED = /(?:debug\d: |Transferred: sent |Bytes per second: sent ).*\r?\n/g;
/** A data message's type, channel and length. */
const HEADER_BYTES = 9;

/** ssh keeps the window, so a pace holds only what is written to it and read from it. */
class PipedStream extends PacedStream {
  private credit = 0;

  constructor(
    gate: Gate,
    private readonly run: Run,
    private readonly tally: Tally,
  ) {
    super(gate);
    gate.streams.add(this);
    run.ssh.output.on('readable', () => this.grant(gate.pacer ? 0 : Infinity));
    run.ssh.input.on('drain', () => gate.nudge(this));
    gate.nudge(this);
  }

  promised(): number {
    return this.credit;
  }

  grant(bytes: number): void {
    const { output } = this.run.ssh;
    this.credit += bytes;
    while (this.isWanted && this.credit > 0) {
      const data = output.read(Math.min(this.credit, output.readableLength) || undefined) as Buffer | null;
      if (!data) break;
      this.credit -= data.length;
      this.tally.addPacket(HEADER_BYTES + data.length);
      this.isWanted = this.push(data);
    }
    // Nothing is owed to a pacer that is set later.
    if (this.credit === Infinity) this.credit = 0;
  }

  override _final(done: () => void): void {
    this.run.ssh.input.end();
    done();
  }

  finish(): void {
    this.conclude();
  }

  protected transmit(data: Buffer): number {
    const { input } = this.run.ssh;
    if (!input.writable) return data.length;
    if (input.writableNeedDrain) return 0;
    input.write(data);
    this.tally.addPacket(HEADER_BYTES + data.length);
    return data.length;
  }
}

export class SeparateConnection implements Connection {
  readonly client = 'openssh';
  private readonly gate: Gate;
  /** Ends every process, those still signing in too. */
  private readonly ended = new AbortController();
  private lastStart: Promise<unknown> = Promise.resolve();
  private reason: LifeboatError | undefined;
  private readonly cancel = (): void => this.end(cancelled());

  constructor(
    private readonly host: Host,
    private readonly options: RunOptions,
    private readonly tally: Tally,
  ) {
    this.gate = new Gate({ bytes: () => tally.bytes, ping: () => undefined });
    options.signal?.addEventListener('abort', this.cancel);
  }

  readonly exec = (command: string): Promise<Channel | undefined> => this.start({ flags: [], command });
  readonly sftp = (): Promise<Channel | undefined> => this.start({ flags: ['-s'], command: 'sftp' });
  readonly wireBytes = (): number => this.tally.bytes;
  readonly failure = (): Error | undefined => this.reason;
  readonly close = (): void => this.end(undefined);

  /** Backing off goes by the time that pings take, and none can be sent from here. */
  readonly setPace = ({ limit }: Pace): void => {
    if (!this.ended.signal.aborted) this.gate.setPace({ limit, backOff: false });
  };

  private end(reason: LifeboatError | undefined): void {
    if (this.ended.signal.aborted) return;
    this.reason = reason;
    this.options.signal?.removeEventListener('abort', this.cancel);
    this.ended.abort();
    this.gate.close();
  }

  /** One sign-in at a time, so that a person has one question at a time. */
  private start(role: Role): Promise<Channel | undefined> {
    const started = this.lastStart.then(() => this.startNow(role));
    this.lastStart = started.catch(() => undefined);
    return started;
  }

  private async startNow(role: Role): Promise<Channel | undefined> {
    const { signal } = this.ended;
    const overrides = {
      LogLevel: 'DEBUG2',
      ...ifKnown(this.host, { SessionType: role.flags.includes('-s') ? 'subsystem' : 'default' }),
    };
    try {
      signal.throwIfAborted();
      const run = await signIn(
        this.host,
        { ...role, overrides },
        { ...this.options, signal, onStep: undefined },
      );
      if (await run.log.until(() => run.log.says(STARTED))) return this.adopt(run);
      run.stop();
      if (run.log.says(REFUSED)) return undefined;
      throw run.failure();
    } catch (error) {
      if (error instanceof LifeboatError) this.end(error);
      throw signal.aborted ? (this.reason ?? cancelled()) : error;
    }
  }

  private adopt(run: Run): Channel {
    const { log, ssh } = run;
    const stream = new PipedStream(this.gate, run, this.tally);
    let isClosed = false;
    const finished = log.ended().then(() => {
      const status = Number(log.last(/debug1: Exit status (-?\d+)/) ?? -1);
      if (!isClosed && status < 0 && !log.says(/debug2: channel \d+: rcvd close/)) this.end(run.failure());
      const stderr = log.text.split(STARTED).at(-1)?.replace(LOGGED, '') ?? '';
      return { code: status < 0 ? null : status, stderr: stderr.slice(-STDERR_KEPT) };
    });
    // The reader must not see the end before the connection knows whether it was a failure.
    const drained = new Promise((resolve) => onFinished(ssh.output, { writable: false }, resolve));
    void Promise.all([finished, drained]).then(() => {
      run.stop();
      stream.finish();
    });
    const close = (): void => {
      isClosed = true;
      run.stop();
      stream.resume();
    };
    return { stream, finished, close };
  }
}
