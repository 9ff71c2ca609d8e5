import { z } from 'zod';
import { type Alert, type Undelivered, withoutTags } from '#shared/api/alerts.ts';
import { sha256 } from '../../engine/hash.ts';
import { findRegistration } from '../../engine/mirror/registry.ts';
import { callAddress, isRetryDue } from '../../engine/notify/call.ts';
import { HomeFile } from '../../engine/notify/home-file.ts';
import { isoTime } from '../../engine/time.ts';
import { alertSchema } from './memory.ts';

const queueSchema = z.object({
  mirror: z.string(),
  alerts: z.array(alertSchema),
  fault: z
    .object({ addressHash: z.string(), at: z.number(), attempts: z.number(), cause: z.string() })
    .nullable(),
});

type Queue = z.infer<typeof queueSchema>;

/** Alerts on their way to each mirror's webhook, in order. They are kept until it has taken them. */
export class Webhooks {
  private readonly file: HomeFile<Queue[]>;
  private queues: Queue[];

  constructor(private readonly home: string) {
    this.file = new HomeFile(home, 'webhooks', z.array(queueSchema));
    this.queues = this.file.read() ?? [];
  }

  /** A newer alert replaces one of its kind that still waits, so a long outage ends in a few calls and not a flood. */
  add(alert: Alert): void {
    const { mirror, kind } = alert;
    if (!this.addressOf(mirror)) return;
    let queue = this.queueOf(mirror);
    if (!queue) this.queues.push((queue = { mirror, alerts: [], fault: null }));
    queue.alerts = [...queue.alerts.filter((other) => other.kind !== kind), alert];
    // News does not wait out the old failures' delay.
    if (queue.fault) queue.fault.attempts = 0;
    this.save();
  }

  /** Sends what is due for one mirror. Calls for the same mirror must not overlap. */
  async deliver(mirror: string, signal?: AbortSignal, now = Date.now()): Promise<void> {
    const queue = this.queueOf(mirror);
    if (!queue) return;
    const address = this.addressOf(mirror);
    if (!address) return this.forget([queue]);
    const addressHash = sha256(address);
    if (queue.fault?.addressHash !== addressHash) queue.fault = null;
    if (queue.fault?.attempts && !isRetryDue(queue.fault, now)) return;

    for (let alert = queue.alerts[0]; alert; alert = queue.alerts[0]) {
      // Chat services show the field named `text`.
      const body = { ...alert, text: withoutTags(`${alert.title}. ${alert.message}`) };
      const cause = await callAddress(address, { body, signal });
      if (cause !== null && signal?.aborted) return;
      const attempts = (queue.fault?.attempts ?? 0) + 1;
      queue.fault = cause === null ? null : { addressHash, at: now, attempts, cause };
      if (cause === null) queue.alerts = queue.alerts.filter((other) => other !== alert);
      this.save();
      if (cause !== null) return;
    }
  }

  keepOnly(mirrors: string[]): void {
    this.forget(this.queues.filter(({ mirror }) => !mirrors.includes(mirror)));
  }

  undelivered(): Undelivered[] {
    return this.queues.flatMap(({ mirror, alerts, fault }) =>
      fault
        ? [{ mirror, channel: 'webhook', at: isoTime(fault.at), cause: fault.cause, waiting: alerts.length }]
        : [],
    );
  }

  private addressOf(mirror: string): string | undefined {
    return findRegistration(this.home, mirror)?.webhook;
  }

  private queueOf(mirror: string): Queue | undefined {
    return this.queues.find((queue) => queue.mirror === mirror);
  }

  private forget(unwanted: Queue[]): void {
    if (unwanted.length === 0) return;
    this.queues = this.queues.filter((queue) => !unwanted.includes(queue));
    this.save();
  }

  private save(): void {
    this.queues = this.queues.filter(({ alerts }) => alerts.length > 0);
    this.file.write(this.queues.length > 0 ? this.queues : null);
  }
}
