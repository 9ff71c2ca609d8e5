import { type Failure, toFailure } from '#shared/errors.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { Outlook } from '#shared/unattended.ts';
import { mirrorNames } from '../../engine/mirror/registry.ts';
import { mirrorStatus, mirrorStatuses } from '../../engine/status/status.ts';
import { isoTime } from '../../engine/time.ts';
import { Agenda, type Work } from './agenda.ts';
import { isDischarging } from './battery.ts';
import { isDrillDue } from './chores.ts';
import { isCatchingUp, nextRun, type Timing } from './next-run.ts';

/** How soon it notices what the command line has changed. */
const LOOK_EVERY_MS = 5000;
/** A look that comes this much late, or any earlier than the last, means sleep or a new time on the clock. */
const JUMP_MS = 60_000;
/** At most one of them is a chore, so upkeep never keeps a sync from starting. */
const MOST_AT_ONCE = 2;

/** What does the work that the scheduler chooses. */
export interface Runner {
  /** Whether a job has the mirror. */
  isBusy(name: string): boolean;
  /** Whether a person is running any job on it, even one that takes no lock. */
  isWanted(name: string): boolean;
  /** Rejects with `busy` if it gave way to someone, with `waiting` if it lost the line, and with `cancelled` if it was stopped. */
  run(status: MirrorStatus, work: Work, stop: AbortSignal): Promise<unknown>;
}

interface Candidate {
  status: MirrorStatus;
  agenda: Agenda;
  timing: Timing;
  /** Milliseconds until its next sync, and below zero by how overdue it is. */
  wait: number;
}

/** Starts each mirror's syncs and upkeep when they are due. */
export class Scheduler {
  private readonly agendas = new Map<string, Agenda>();
  private wokeAt = Date.now();
  private lookedAt = this.wokeAt;
  private onBattery = false;
  private timer: NodeJS.Timeout | undefined;
  private closed = false;
  /** A drill may take hours and only reads, so the mirror's syncs go on beside it. */
  private drilling: { name: string; stop(): void } | undefined;

  constructor(
    private readonly home: string,
    private readonly runner: Runner,
  ) {
    this.lookIn(0);
  }

  outlooks(mirrors: MirrorStatus[] = mirrorStatuses(this.home)): Record<string, Outlook> {
    const now = this.readClock();
    const outlookOf = (status: MirrorStatus): Outlook => {
      const timing = this.timingOf(status);
      const { at, retry } = timing ? nextRun(timing, now) : { at: null, retry: null };
      return { nextRunAt: at === null ? null : isoTime(at), retry };
    };
    return Object.fromEntries(mirrors.map((status) => [status.name, outlookOf(status)]));
  }

  /** Syncs it as soon as it is free, even if it has no schedule. A pause or a waiting retry still holds. */
  requestSync(name: string): void {
    this.agendaOf(name).requested = true;
    this.lookIn(0);
  }

  isCatchingUp(name: string): boolean {
    const now = this.readClock();
    const timing = mirrorNames(this.home).includes(name) && this.timingOf(mirrorStatus(this.home, name));
    return timing ? isCatchingUp(timing, now) : false;
  }

  setPower({ onBattery }: { onBattery: boolean }): void {
    this.onBattery = onBattery;
    this.lookIn(0);
  }

  woke(): void {
    this.wokeAt = Date.now();
    this.lookIn(0);
  }

  /** Starts nothing more. What is running is the runner's to cancel. */
  close(): void {
    this.closed = true;
    clearTimeout(this.timer);
  }

  private readClock(): number {
    const now = Date.now();
    if (now < this.lookedAt || now > this.lookedAt + JUMP_MS) this.wokeAt = now;
    return (this.lookedAt = now);
  }

  private lookIn(milliseconds: number): void {
    clearTimeout(this.timer);
    if (!this.closed) this.timer = setTimeout(() => this.look(), milliseconds).unref();
  }

  private look(): void {
    let wait = LOOK_EVERY_MS;
    try {
      const now = this.readClock();
      const candidates = this.candidates(now);
      this.startSyncs(candidates);
      this.tendChores(candidates, now);
      const waits = candidates.flatMap(({ wait, agenda }) => [wait, agenda.restLeft('read-back')]);
      wait = Math.min(wait, ...waits.filter((time) => time > 0));
    } catch (error) {
      // One bad look, as at a home that cannot be listed, must not be the end of the schedule.
      console.error(toFailure(error).message);
    }
    this.lookIn(wait);
  }

  /** The most overdue first. */
  private candidates(now: number): Candidate[] {
    const candidates = mirrorStatuses(this.home).flatMap((status) => {
      const [agenda, timing] = [this.agendaOf(status.name), this.timingOf(status)];
      if (!timing) return [];
      const due = (nextRun(timing, now).at ?? Number.MAX_SAFE_INTEGER) - now;
      const rest = agenda.restLeft('sync');
      return { status, agenda, timing, wait: rest > 0 ? Math.max(due, rest) : due };
    });
    return candidates.sort((a, b) => a.wait - b.wait);
  }

  private startSyncs(candidates: Candidate[]): void {
    for (const candidate of candidates.filter(({ wait }) => wait <= 0)) {
      const { running, requested } = candidate.agenda;
      // A slice ends soon by itself. Stopping it at every sync could keep a huge file from ever being read.
      if (running && running.work !== 'sync' && (requested || running.work === 'pack')) running.stop();
      if (this.isFree(candidate)) this.start(candidate, 'sync');
    }
  }

  private tendChores(candidates: Candidate[], now: number): void {
    const spareBattery = (): boolean => this.onBattery || isDischarging();
    const { drilling } = this;
    if (drilling) {
      const isPaused = candidates.find(({ status }) => status.name === drilling.name)?.status.paused ?? true;
      if (isPaused || spareBattery() || this.runner.isWanted(drilling.name)) drilling.stop();
      return;
    }
    const busy = candidates.find(({ agenda }) => agenda.running && agenda.running.work !== 'sync');
    if (busy) {
      if (busy.status.paused || spareBattery()) busy.agenda.running?.stop();
      return;
    }
    for (const candidate of candidates) {
      const { status, agenda, timing } = candidate;
      const drill = agenda.restLeft('drill') === 0 && isDrillDue(status, timing.createdAt, now) && 'drill';
      const chore = this.isFree(candidate) && (drill || agenda.dueChore(status, timing, now));
      if (chore && !spareBattery()) return this.start(candidate, chore);
    }
  }

  private isFree({ status, agenda }: Candidate): boolean {
    const running = [...this.agendas.values()].filter((other) => other.running);
    return running.length < MOST_AT_ONCE && !agenda.running && !this.runner.isBusy(status.name);
  }

  private start({ status, agenda, timing }: Candidate, work: Work): void {
    const stopping = new AbortController();
    const began = performance.now();
    const ended = (failure?: Failure): void => {
      if (work === 'drill') this.drilling = undefined;
      agenda.ended(work, timing, performance.now() - began, failure);
      this.lookIn(0);
    };
    // A request that comes during this sync may be about a change that its scan has missed.
    if (work === 'sync') agenda.requested = false;
    const stop = (): void => stopping.abort();
    if (work === 'drill') this.drilling = { name: status.name, stop };
    else agenda.running = { work, stop };
    this.runner.run(status, work, stopping.signal).then(
      () => ended(),
      (error: unknown) => ended(toFailure(error)),
    );
  }

  private timingOf(status: MirrorStatus): Timing | undefined {
    return this.agendaOf(status.name).timing(status, this.wokeAt);
  }

  private agendaOf(name: string): Agenda {
    const agenda = this.agendas.get(name) ?? new Agenda(this.home);
    this.agendas.set(name, agenda);
    return agenda;
  }
}
