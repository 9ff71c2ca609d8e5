// Walks the way that a sync takes, a step at a time, and stops at the first that fails.
import type { Check, Checkup } from '#shared/doctor.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import type { Context } from '../context.ts';
import { Line } from '../line/line.ts';
import { Meter } from '../meter.ts';
import { withSource } from '../mirror/reach.ts';
import { statusOf } from '../mirror/status.ts';
import type { ServerRemote } from '../remote/remote.ts';
import type { Subject } from '../setup/subject.ts';
import type { Connection } from '../ssh/connection.ts';
import { forgetRefusals } from '../ssh/keys/refusals.ts';
import { lockMirror } from '../store/lock.ts';
import { SPEED_TEST, timeRoundTrip, timeSpeed } from './line.ts';
import { signIn, tryHelper } from './reach.ts';
import { Sheet } from './sheet.ts';
import { Glance } from './source.ts';
import { checkSpace } from './space.ts';

export interface ExamineOptions {
  onSteps?: ((steps: Check[]) => void) | undefined;
  speedTest?: typeof SPEED_TEST;
}

class Examination {
  private connection: Connection | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly sheet: Sheet,
    private readonly options: ExamineOptions,
    private readonly context: Context,
    private readonly meter: Meter,
  ) {}

  async run(): Promise<void> {
    const { subject, sheet, context } = this;
    try {
      const transport = await Line.during(subject, context, (line) => this.reach(line));
      await this.visitSource(transport);
    } finally {
      this.connection?.close();
    }
    const { freeBytes, ...space } = checkSpace(subject);
    sheet.checkup.freeBytes = freeBytes;
    sheet.record('free-space', space);
  }

  private async reach(line: Line): Promise<'helper' | 'sftp'> {
    const { subject, sheet } = this;
    this.connection = await signIn(line, subject, sheet, this.context);
    if (!sheet.checkup.needsSecret) forgetRefusals(this.context.home);
    const { transport, ...helper } = await tryHelper(this.connection, subject, this.meter);
    sheet.checkup.transport = transport;
    sheet.record('helper', helper);
    return transport;
  }

  /** The mirror's server commands run too, since its source may exist only between them. */
  private async visitSource(transport: 'helper' | 'sftp'): Promise<void> {
    const { subject, sheet } = this;
    const { mirror, registration, settings } = subject;
    // The command after would thaw or drop a frozen source that a sync is still reading.
    const hasCommands = registration.beforeSync || registration.afterSync;
    const lock = mirror && hasCommands ? await lockMirror(mirror.layout) : undefined;
    const route = { ...subject, settings: { ...settings, transport } };
    const context = { ...this.context, signedIn: this.connection };
    try {
      await withSource(route, context, this.meter, (remote) => this.look(remote));
    } catch (error) {
      if (hasCode(error, 'server-command-failed')) sheet.begin('source');
      throw error;
    } finally {
      lock?.release();
    }
  }

  private async look(remote: ServerRemote): Promise<void> {
    const { subject, sheet } = this;
    const glance = await Glance.take(remote, subject.excludes);
    const hasFiles = subject.mirror !== undefined && statusOf(subject.mirror).files > 0;
    sheet.record('source', await glance.judge(hasFiles));

    sheet.checkup.roundTripMs = await timeRoundTrip(remote);
    sheet.record('round-trip', { state: 'fine', detail: `${sheet.checkup.roundTripMs} ms` });

    const { bytesPerSecond, ...speed } = await timeSpeed(remote, glance, this.meter, this.options.speedTest);
    sheet.checkup.bytesPerSecond = bytesPerSecond;
    sheet.record('speed', speed);
  }
}

/** Rejects only if it is cancelled: any other trouble is the answer. */
export async function examine(subject: Subject, options: ExamineOptions, context: Context): Promise<Checkup> {
  const sheet = new Sheet(subject.name ?? null, subject.settings.source, options.onSteps);
  // Its steps are its progress.
  const quiet = { ...context, onProgress: undefined };
  try {
    await Meter.during(quiet, (meter) => new Examination(subject, sheet, options, quiet, meter).run());
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    sheet.fail(toFailure(error));
  }
  return sheet.checkup;
}

/** For a mirror whose entry cannot be read, so that not even its server's name is known. */
export function unexamined(name: string, error: unknown): Checkup {
  const sheet = new Sheet(name, '');
  sheet.fail(toFailure(error));
  return sheet.checkup;
}
