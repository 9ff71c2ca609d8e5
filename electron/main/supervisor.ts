import type { Result, ServiceEvent } from '#shared/api.ts';
import type { Alert } from '#shared/api/alerts.ts';

interface Power {
  onBattery: boolean;
}

/** Power is no call, so a window cannot report it. */
export type ToService = { id: number; name: string; input: unknown } | { power: Power } | { woke: true };

export type FromService =
  { id: number; result: Result<unknown> } | { event: ServiceEvent } | { alert: Alert };

export interface Listeners {
  onEvent(event: ServiceEvent): void;
  onAlert(alert: Alert): void;
  /** A service that cannot stay up cannot raise the alarm itself. Called once for each such spell. */
  onKeepsDying(): void;
}

/** As much of Electron's `UtilityProcess` as is needed, so that this file runs without Electron. */
export interface ServiceProcess {
  on(event: 'message', listener: (message: FromService) => void): unknown;
  on(event: 'exit', listener: () => void): unknown;
  on(event: 'error', listener: (kind: string, where: string) => void): unknown;
  postMessage(message: ToService): void;
  kill(): unknown;
}

const FIRST_RESTART_MILLISECONDS = 250;
const LONGEST_RESTART_MILLISECONDS = 30_000;
/** A service that dies sooner has not recovered, whatever it answered first. */
const SOUND_LIFE_MILLISECONDS = 60_000;
const DEATHS_WORTH_TELLING = 5;

/** Keeps the service's process alive, and matches its answers to calls. */
export class Supervisor {
  private child: ServiceProcess | undefined;
  private readonly waiting = new Map<
    number,
    { resolve(result: Result<unknown>): void; reject(error: Error): void }
  >();
  private nextId = 0;
  private deathsInARow = 0;
  private startedAt = 0;
  private power: Power | undefined;
  private restartTimer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly fork: () => ServiceProcess,
    private readonly listeners: Listeners,
  ) {
    this.start();
  }

  /** Rejects when the service is down, or dies before it answers. */
  call(name: string, input: unknown): Promise<Result<unknown>> {
    return new Promise((resolve, reject) => {
      if (!this.child) return reject(new Error('The service is not running.'));
      const id = this.nextId++;
      this.child.postMessage({ id, name, input });
      this.waiting.set(id, { resolve, reject });
    });
  }

  /** Remembered, so that a restarted service hears it too. */
  setPower(power: Power): void {
    this.power = power;
    this.child?.postMessage({ power });
  }

  woke(): void {
    this.child?.postMessage({ woke: true });
  }

  /** A job that this cuts short is safe: a mirror survives a kill at any point. */
  stop(): void {
    this.stopped = true;
    clearTimeout(this.restartTimer);
    this.child?.kill();
  }

  /** Undoes `stop`. A service that has yet to end is replaced when it has. */
  resume(): void {
    if (!this.stopped) return;
    this.stopped = false;
    if (!this.child) this.start();
  }

  private start(): void {
    this.child = this.fork();
    this.child.on('message', (message) => this.receive(message));
    this.child.on('exit', () => this.restart());
    // V8 gave up, as when memory runs out, and `exit` follows. Unheard, this would throw in the main process.
    this.child.on('error', (kind, where) => console.error(`The service failed: ${kind} in ${where}`));
    this.startedAt = Date.now();
    if (this.power) this.child.postMessage({ power: this.power });
  }

  private receive(message: FromService): void {
    if ('event' in message) return this.listeners.onEvent(message.event);
    if ('alert' in message) return this.listeners.onAlert(message.alert);
    this.waiting.get(message.id)?.resolve(message.result);
    this.waiting.delete(message.id);
  }

  private restart(): void {
    this.child = undefined;
    for (const { reject } of this.waiting.values()) reject(new Error('The service stopped.'));
    this.waiting.clear();
    if (this.stopped) return;
    // The window asks again at once, fails, and says so.
    this.listeners.onEvent({ name: 'changed' });
    if (Date.now() - this.startedAt >= SOUND_LIFE_MILLISECONDS) this.deathsInARow = 0;
    const delay = Math.min(
      FIRST_RESTART_MILLISECONDS * 2 ** this.deathsInARow++,
      LONGEST_RESTART_MILLISECONDS,
    );
    this.restartTimer = setTimeout(() => this.start(), delay);
    if (this.deathsInARow === DEATHS_WORTH_TELLING) this.listeners.onKeepsDying();
  }
}
