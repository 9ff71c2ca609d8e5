import { setImmediate } from 'node:timers/promises';
import { LifeboatError } from '#shared/errors.ts';
import type { Phase } from '#shared/progress.ts';
import { type Caller, CANCELLED } from './caller.ts';
import { type BytePath, display } from './tree/names.ts';

const REPORT_MS = 200;
const RATE_WINDOW_MS = 8000;
/** Short, because a sign-in shares the event loop with the walk of the local copy. */
const TURN_MS = 4;

/** Counts a job's work for its progress display, and is where long work yields and notices a cancel. */
export class Meter {
  current: BytePath | undefined;
  /** Bytes received from the helper or the SFTP service. Unlike `wireBytes`, pings do not move it. */
  heard = 0;
  /** The rate limit in force, in bytes a second. */
  limit: () => number | undefined = () => undefined;
  /** While true, connecting is shown as reconnecting. */
  isReconnecting = false;
  private countWire: () => number = () => 0;
  private breaths = 0;
  private excuses = 0;
  private phase: Phase = 'connecting';
  private done = { files: 0, bytes: 0 };
  private total: { files: number; bytes: number } | undefined;
  private samples: { at: number; bytes: number }[] = [];
  private readonly began = performance.now();
  private turnBegan = this.began;
  private readonly timer: NodeJS.Timeout | undefined;

  private constructor(private readonly caller: Caller) {
    if (caller.onProgress) this.timer = setInterval(() => this.report(), REPORT_MS);
  }

  static async during<Result>(caller: Caller, job: (meter: Meter) => Promise<Result>): Promise<Result> {
    const meter = new Meter(caller);
    try {
      return await job(meter);
    } finally {
      clearInterval(meter.timer);
    }
  }

  get seconds(): number {
    return Math.round(performance.now() - this.began) / 1000;
  }

  get wireBytes(): () => number {
    return this.countWire;
  }

  /** Each connection sets its own count once, which goes on from that of the one before. */
  set wireBytes(count: () => number) {
    const earlier = this.countWire();
    this.countWire = () => earlier + count();
  }

  /** Changes whenever the server's program speaks or this computer works. */
  get pulse(): number {
    return this.heard + this.breaths + this.done.files + this.done.bytes;
  }

  get isExcused(): boolean {
    return this.excuses > 0;
  }

  /** What is left of the work, once its size is known. */
  get left(): { files: number; bytes: number } | undefined {
    const { total, done } = this;
    return total && { files: total.files - done.files, bytes: total.bytes - done.bytes };
  }

  /** Marks a wait that is no stall, however long and quiet: for a person, the disk, or a command of the owner's. */
  excuse<Result>(wait: Promise<Result>): Promise<Result> {
    this.excuses++;
    return wait.finally(() => this.excuses--);
  }

  begin(phase: Phase, total?: { files: number; bytes: number }): void {
    this.done = { files: 0, bytes: 0 };
    this.total = total;
    this.samples = [];
    this.current = undefined;
    this.rename(phase);
  }

  /** Changes the phase and keeps the counts, for a step in the middle of longer work. */
  rename(phase: Phase): void {
    this.phase = phase;
    this.report();
  }

  add(files: number, bytes: number): void {
    this.done.files += files;
    this.done.bytes += bytes;
  }

  /** Await this in every long loop. It costs nothing until the loop has had its turn. */
  breathe(): Promise<void> | undefined {
    if (this.caller.signal?.aborted) {
      throw new LifeboatError('cancelled', CANCELLED);
    }
    this.breaths++;
    if (performance.now() - this.turnBegan < TURN_MS) return undefined;
    return setImmediate().then(() => void (this.turnBegan = performance.now()));
  }

  private report(): void {
    if (!this.caller.onProgress) return;
    const at = performance.now();
    // A retried file is counted twice.
    const files = Math.min(this.done.files, this.total?.files ?? Infinity);
    const bytes = Math.min(this.done.bytes, this.total?.bytes ?? Infinity);
    this.samples = [...this.samples.filter((sample) => at - sample.at < RATE_WINDOW_MS), { at, bytes }];
    const [oldest = { at, bytes }] = this.samples;
    const bytesPerSecond =
      at > oldest.at ? Math.round(((bytes - oldest.bytes) * 1000) / (at - oldest.at)) : 0;
    this.caller.onProgress({
      phase: this.phase === 'connecting' && this.isReconnecting ? 'reconnecting' : this.phase,
      files,
      bytes,
      totalFiles: this.total?.files ?? null,
      totalBytes: this.total?.bytes ?? null,
      wireBytes: this.wireBytes(),
      bytesPerSecond,
      secondsLeft:
        this.total && bytesPerSecond > 0 ? Math.ceil((this.total.bytes - bytes) / bytesPerSecond) : null,
      currentPath: this.current === undefined ? null : display(this.current),
    });
  }
}
