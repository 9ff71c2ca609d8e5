// Walks the way that a sync takes, a step at a time, and stops at the first that fails.
import type { Check, Checkup } from '#shared/doctor.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import { causeAndRemedy } from '#shared/remedy.ts';
import type { Context } from '../context.ts';
import { Line } from '../line/line.ts';
import { Meter } from '../meter.ts';
import { withSource } from '../reach/reach.ts';
import type { ServerRemote } from '../remote/remote.ts';
import type { Subject } from '../setup/subject.ts';
import type { Connection } from '../ssh/connection.ts';
import { statusOf } from '../status/status.ts';
import { type Lock, lockMirror } from '../store/lock.ts';
import { Abandoned, BOUNDS, within } from './bounds.ts';
import { withConfinement } from './confinement.ts';
import { timeRoundTrip, timeSpeed } from './line.ts';
import { measureNeed, type Need } from './need.ts';
import { signIn, tryHelper } from './reach.ts';
import { type Outcome, Sheet } from './sheet.ts';
import { Glance, unlisted, withoutCommands } from './source.ts';
import { checkSpace } from './space.ts';

export interface ExamineOptions {
  onSteps?: ((steps: Check[]) => void) | undefined;
  /** Run the mirror's before-sync and after-sync commands, which may stop a database or drop a snapshot. */
  serverCommands?: boolean | undefined;
  bounds?: Partial<typeof BOUNDS>;
}

const BUSY: Outcome = {
  state: 'warning',
  detail: 'Not read: another job has this mirror, and its server commands may need the source left alone.',
  remedy: 'Test again when that has ended.',
};

class Examination {
  private need: Need | undefined;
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
    sheet.skipTo('free-space');
    const { freeBytes, ...space } = checkSpace(subject, this.need);
    sheet.checkup.freeBytes = freeBytes;
    sheet.record('free-space', space);
  }

  private async reach(line: Line): Promise<'helper' | 'sftp'> {
    const { subject, sheet } = this;
    this.connection = await signIn(line, subject, sheet, this.context);
    const { transport, ...helper } = await tryHelper(this.connection, subject, this.meter);
    sheet.checkup.transport = transport;
    sheet.record('helper', await withConfinement(helper, this.connection, this.context.home));
    return transport;
  }

  private async visitSource(transport: 'helper' | 'sftp'): Promise<void> {
    const { subject, sheet } = this;
    const { mirror, settings } = subject;
    const hasCommands = Boolean(subject.registration.beforeSync || subject.registration.afterSync);
    const skips = (sheet.checkup.skippedCommands = hasCommands && !this.options.serverCommands);
    const registration = {
      ...subject.registration,
      ...(skips && { beforeSync: undefined, afterSync: undefined }),
    };
    const route = { ...subject, registration, settings: { ...settings, transport } };
    const context = { ...this.context, signedIn: this.connection };
    let lock: Lock | undefined;
    try {
      // A sync's command after cannot drop a snapshot that is being read, and ours would drop the sync's.
      if (mirror && hasCommands) lock = await lockMirror(mirror.layout);
      await withSource(route, context, this.meter, (remote) => this.look(remote));
    } catch (error) {
      if (hasCode(error, 'busy')) return sheet.record('source', BUSY);
      if (skips && hasCode(error, 'source-missing')) {
        const { detail } = causeAndRemedy(error.message);
        return sheet.record('source', withoutCommands({ state: 'warning', detail }, subject));
      }
      if (hasCode(error, 'server-command-failed')) sheet.begin('source');
      throw error;
    } finally {
      lock?.release();
    }
  }

  private async look(remote: ServerRemote): Promise<void> {
    const { subject, sheet, meter } = this;
    const { mirror } = subject;
    const bounds = { ...BOUNDS, ...this.options.bounds };
    const hasFiles = mirror !== undefined && statusOf(mirror).files > 0;
    const seen = await within(bounds.listing, meter, async () => {
      const glance = await Glance.take(remote, subject.excludes);
      return { glance, outcome: await glance.judge(hasFiles) };
    });
    if (seen instanceof Abandoned) return sheet.record('source', unlisted(seen));
    const { glance, outcome } = seen;
    sheet.record('source', sheet.checkup.skippedCommands ? withoutCommands(outcome, subject) : outcome);

    sheet.checkup.roundTripMs = await timeRoundTrip(remote);
    sheet.record('round-trip', { state: 'fine', detail: `${sheet.checkup.roundTripMs} ms` });

    const { bytesPerSecond, ...speed } = await timeSpeed(remote, glance, meter, bounds.speed);
    sheet.checkup.bytesPerSecond = bytesPerSecond;
    sheet.record('speed', speed);

    if (!mirror || speed.state === 'warning') return;
    const need = await within(bounds.sizing, meter, () => measureNeed(mirror, remote, meter));
    if (!(need instanceof Abandoned)) this.need = need;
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
