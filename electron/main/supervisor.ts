import type { Result, ServiceEvent } from '#shared/api.ts';

export interface ToService {
  id: number;
  name: string;
  input: unknown;
}

export type FromService = { id: number; result: Result<unknown> } | { event: ServiceEvent };

/** As much of Electron's `UtilityProcess` as is needed, so that this file runs without Electron. */
export interface ServiceProcess {
  on(event: 'message', listener: (message: FromService) => void): unknown;
  on(event: 'exit', listener: () => void): unknown;
  postMessage(message: ToService): void;
  kill(): unknown;
}

const FIRST_RESTART_MILLISECONDS = 250;
const LONGEST_RESTART_MILLISECONDS = 30_000;

/** Keeps the service's process alive, and matches its answers to calls. */
export class Supervisor {
  private child: ServiceProcess | undefined;
  private readonly waiting = new Map<
    number,
    { resolve(result: Result<unknown>): void; reject(error: Error): void }
  >();
  private nextId = 0;
  private restartDelay = FIRST_RESTART_MILLISECONDS;
  private restartTimer: NodeJS.Timeout | undefined;
  private stopped = false;

  constructor(
    private readonly fork: () => ServiceProcess,
    private readonly onEvent: (event: ServiceEvent) => void,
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

  /** A job that this cuts short is safe: a mirror survives a kill at any point. */
  stop(): void {
    this.stopped = true;
    clearTimeout(this.restartTimer);
    this.child?.kill();
  }

  private start(): void {
    this.child = this.fork();
    this.child.on('message', (message) => this.receive(message));
    this.child.on('exit', () => this.restart());
  }

  private receive(message: FromService): void {
    this.restartDelay = FIRST_RESTART_MILLISECONDS;
    if ('event' in message) return this.onEvent(message.event);
    this.waiting.get(message.id)?.resolve(message.result);
    this.waiting.delete(message.id);
  }

  private restart(): void {
    this.child = undefined;
    for (const { reject } of this.waiting.values()) reject(new Error('The service stopped.'));
    this.waiting.clear();
    if (this.stopped) return;
    // The window asks again at once, fails, and says so.
    this.onEvent({ name: 'changed' });
    this.restartTimer = setTimeout(() => this.start(), this.restartDelay);
    this.restartDelay = Math.min(this.restartDelay * 2, LONGEST_RESTART_MILLISECONDS);
  }
}
