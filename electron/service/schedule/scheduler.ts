import type { MirrorStatus } from '#shared/status.ts';
import type { Outlook } from '#shared/unattended.ts';
import { mirrorStatus, mirrorStatuses } from '../../engine/mirror/status.ts';
import { isoTime } from '../../engine/time.ts';
import { Agenda } from './agenda.ts';
import { isCatchingUp, nextRun, type Timing } from './next-run.ts';

export class Scheduler {
  private readonly agendas = new Map<string, Agenda>();
  private wokeAt = Date.now();
  onBattery = false;

  constructor(private readonly home: string) {}

  outlooks(mirrors: MirrorStatus[] = mirrorStatuses(this.home)): Record<string, Outlook> {
    return Object.fromEntries(
      mirrors.map((status) => {
        const timing = this.timingOf(status);
        const { at, retry } = timing ? nextRun(timing, Date.now()) : { at: null, retry: null };
        return [status.name, { nextRunAt: at === null ? null : isoTime(at), retry }];
      }),
    );
  }

  requestSync(name: string): void {
    this.agendaOf(name).requested = true;
  }

  isCatchingUp(name: string): boolean {
    const timing = this.timingOf(mirrorStatus(this.home, name));
    return timing !== undefined && isCatchingUp(timing, Date.now());
  }

  setPower({ onBattery }: { onBattery: boolean }): void {
    this.onBattery = onBattery;
  }

  woke(): void {
    this.wokeAt = Date.now();
  }

  private timingOf(status: MirrorStatus): Timing | undefined {
    const agenda = this.agendaOf(status.name);
    const mirror = agenda.mirror();
    return mirror && agenda.timing(mirror, status, this.wokeAt);
  }

  private agendaOf(name: string): Agenda {
    const agenda = this.agendas.get(name) ?? new Agenda(this.home, name);
    this.agendas.set(name, agenda);
    return agenda;
  }
}
