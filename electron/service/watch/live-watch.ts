import { toFailure } from '#shared/errors.ts';
import type { LastSync } from '#shared/status.ts';
import type { LiveState, WatchState } from '#shared/unattended.ts';
import type { Mirror } from '../../engine/mirror/mirror.ts';
import type { WatchReport } from '../../engine/remote/helper/watch.ts';
import type { State } from '../../engine/store/state.ts';
import { isoTime } from '../../engine/time.ts';
import { watchSource } from '../../engine/watch/source.ts';
import { Vigil } from '../../engine/watch/vigil.ts';
import { keyring } from '../secrets/keyring.ts';
import { retryDelay } from './retry.ts';

/** A connection that lasted this long starts the back-off afresh. */
const STEADY_MS = 60_000;
const CONNECTING: LiveState = { state: 'connecting', delaySeconds: null };

export interface LiveHost {
  home: string;
  isSyncing(): boolean;
  requestSync(): void;
  onChange(): void;
}

/** What a connection depends on. */
function routeOf({ settings, registration }: Mirror): string {
  const { source, transport, excludes, scratch } = settings;
  const { sshConfig, beforeSync, afterSync } = registration;
  return JSON.stringify([source, transport, excludes, scratch, sshConfig, beforeSync, afterSync]);
}

/** Keeps one mirror's server watched, and acts on what it reports. */
export class LiveWatch {
  private readonly vigil = new Vigil();
  private live = CONNECTING;
  private connection: AbortController | undefined;
  private settle: ((round: number) => void) | undefined;
  private failures = 0;
  private retryAt = 0;
  private alarmAt: string | undefined;
  private lastSyncAt: string | undefined;
  private held = false;

  constructor(
    private mirror: Mirror,
    { lastSync }: State,
    private readonly host: LiveHost,
  ) {
    this.lastSyncAt = lastSync?.at;
  }

  /** Called every few seconds. */
  update(mirror: Mirror, { lastSync, hold }: State): void {
    if (routeOf(mirror) !== routeOf(this.mirror)) {
      this.close();
      this.failures = this.retryAt = 0;
    }
    this.mirror = mirror;
    this.held = hold !== null;
    if (lastSync && lastSync.at !== this.lastSyncAt) this.noteSync(lastSync);
    const now = performance.now();
    if (!this.connection && now >= this.retryAt) void this.connect();
    // A request that had to queue could start in the middle of a later wave.
    if (!this.host.isSyncing() && this.vigil.takeSync(now)) this.host.requestSync();
  }

  state(): Pick<WatchState, 'live' | 'alarm'> {
    const { alarm } = this.vigil;
    this.alarmAt = alarm && (this.alarmAt ?? isoTime());
    const waiting = this.settle !== undefined && this.vigil.inWave(performance.now());
    return {
      live: waiting ? { ...this.live, waiting } : this.live,
      // A hold is the same news, already judged.
      alarm: alarm && this.alarmAt && !this.held ? { at: this.alarmAt, ...alarm } : null,
    };
  }

  close(): void {
    this.connection?.abort();
    this.connection = this.settle = undefined;
    this.live = CONNECTING;
    this.vigil.disconnected();
  }

  private noteSync({ at, outcome, transport }: LastSync): void {
    this.lastSyncAt = at;
    if (outcome === 'failed') return;
    const now = performance.now();
    const round = this.vigil.synced(now - (Date.now() - Date.parse(at)), outcome === 'held', now);
    if (round !== undefined) this.settle?.(round);
    // The way is open again. This allows one more attempt for each sync, and no more.
    if (transport === 'helper' && this.retryAt === Infinity) this.retryAt = 0;
  }

  private async connect(): Promise<void> {
    const connection = (this.connection = new AbortController());
    const { signal } = connection;
    const began = performance.now();
    const report = (news: WatchReport, settle: (round: number) => void): void => {
      if (!signal.aborted) this.hear(news, settle);
    };
    // Nobody is asked: it has only what its owner has told Lifeboat to remember.
    const loan = keyring.lend(undefined);
    try {
      await watchSource(this.mirror, { home: this.host.home, signal, askSecret: loan.ask }, { report });
    } catch (error) {
      if (signal.aborted) return;
      if (this.settle && performance.now() - began > STEADY_MS) this.failures = 0;
      this.close();
      const failure = toFailure(error);
      if (failure.code === 'sign-in-needed') loan.refuseLast();
      const delay = retryDelay(failure.code, ++this.failures, Math.random());
      this.retryAt = performance.now() + (delay ?? Infinity);
      const retryAt = delay === undefined ? undefined : isoTime(Math.round(Date.now() + delay));
      this.live = { state: 'down', delaySeconds: null, failure, retryAt };
      this.host.onChange();
    }
  }

  private hear(report: WatchReport, settle: (round: number) => void): void {
    const { rescan } = report;
    this.settle = settle;
    this.live = rescan
      ? { state: 'rescanning', delaySeconds: rescan.seconds, cause: rescan.cause }
      : { state: 'notified', delaySeconds: null };
    this.vigil.hear(report, this.mirror.settings.guard, performance.now());
    this.host.onChange();
  }
}
