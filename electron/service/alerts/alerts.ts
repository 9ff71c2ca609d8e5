import type { Alert, AlertsOverview } from '#shared/api/alerts.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { WatchState } from '#shared/unattended.ts';
import { retryHeartbeat, undeliveredHeartbeat } from '../../engine/notify/heartbeat.ts';
import { HomeFile } from '../../engine/notify/home-file.ts';
import { decide } from './decide.ts';
import { type Memory, memorySchema } from './memory.ts';
import { Webhooks } from './webhooks.ts';

/** Time passing and the command line send no event. */
const LOOK_MS = 10_000;
const GATHER_MS = 100;
/** A gap this long between looks was a sleep, and the scheduler is given as long again to notice it. */
const SLEEP_MS = 60_000;

interface Surroundings {
  read(): Promise<{ mirrors: MirrorStatus[]; watches?: Record<string, WatchState> }>;
  isCatchingUp(name: string): boolean;
  onChange(): void;
}

/** Looks at the mirrors, whether or not a window does, and passes on what `decide` has to say. */
export class Alerts {
  private readonly listeners = new Set<(alert: Alert) => void>();
  private readonly file: HomeFile<Memory>;
  private readonly webhooks: Webhooks;
  private readonly sending = new Map<string, Promise<void>>();
  private readonly closing = new AbortController();
  private readonly timer = setInterval(() => this.lookSoon(), LOOK_MS).unref();
  private gathering: NodeJS.Timeout | undefined;
  private memory: Memory;
  private lookedAt = Date.now();
  private wokeAt = -Infinity;

  constructor(
    private readonly home: string,
    private readonly surroundings: Surroundings,
  ) {
    this.file = new HomeFile(home, 'announced', memorySchema);
    this.memory = this.file.read() ?? [];
    this.webhooks = new Webhooks(home);
    this.lookSoon();
  }

  subscribe(listener: (alert: Alert) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  lookSoon(): void {
    this.gathering ??= setTimeout(() => {
      this.gathering = undefined;
      this.look().catch(report);
    }, GATHER_MS).unref();
  }

  describe(mirrors: MirrorStatus[]): AlertsOverview {
    return {
      standing: this.memory.flatMap(({ announced }) => announced.map(({ alert }) => alert)),
      undelivered: [
        ...this.webhooks.undelivered(),
        ...mirrors.flatMap((status) => undeliveredHeartbeat(this.home, status) ?? []),
      ],
    };
  }

  async close(): Promise<void> {
    clearInterval(this.timer);
    this.closing.abort();
    await Promise.all(this.sending.values());
  }

  private async look(): Promise<void> {
    const { mirrors, watches = {} } = await this.surroundings.read();
    if (this.closing.signal.aborted) return;
    const now = Date.now();
    if (now - this.lookedAt > SLEEP_MS) this.wokeAt = now;
    this.lookedAt = now;
    const justWoke = now >= this.wokeAt && now - this.wokeAt < SLEEP_MS;
    const names = mirrors.map(({ name }) => name);
    const catchingUp = names.filter((name) => justWoke || this.surroundings.isCatchingUp(name));
    const { memory, alerts } = decide(this.memory, { mirrors, watches, catchingUp }, now);

    // Told before it is remembered: a crash between the two repeats an alert, and never loses one.
    this.webhooks.keepOnly(names);
    for (const alert of alerts) {
      this.webhooks.add(alert);
      for (const listener of this.listeners) listener(alert);
    }
    if (JSON.stringify(memory) !== JSON.stringify(this.memory)) this.file.write(memory);
    this.memory = memory;
    if (alerts.length > 0) this.surroundings.onChange();
    for (const status of mirrors) this.send(status);
  }

  /** One mirror's dead address holds up neither another's nor the next look. */
  private send(status: MirrorStatus): void {
    const { name } = status;
    if (this.sending.has(name)) return;
    const { signal } = this.closing;
    const sent = Promise.all([
      this.webhooks.deliver(name, signal).catch(report),
      retryHeartbeat(status, { home: this.home, signal }).catch(report),
    ]);
    this.sending.set(
      name,
      sent.then(() => void this.sending.delete(name)),
    );
  }
}

function report(error: unknown): void {
  console.error('Lifeboat could not check for alerts, and will try again.', error);
}
