// Decides from the helper's reports when to raise the alarm and when to sync. Pure: times are handed in, as
// milliseconds on a clock that is never set.
import { isMassLoss } from '../guard/judge.ts';
import type { GuardLimits } from '../mirror/settings.ts';
import type { WatchReport } from '../remote/helper/watch.ts';

const QUIET_MS = 5000;
/** On a tree that never goes quiet. It leaves half of the promised minute for the sync. */
const LONGEST_WAIT_MS = 30_000;
const SPACING_MS = 20_000;
/** A wave is this many files gone within this long. A slower trickle is added up by the guard, sync after sync. */
const WAVE_FILES = 5;
const WAVE_MS = 10_000;
const ROUNDS_KEPT = 1000;

export interface Alarm {
  files: number;
  examples: string[];
}

export class Vigil {
  alarm: Alarm | undefined;
  private last: WatchReport | undefined;
  private rounds: { at: number; round: number }[] = [];
  private losses: { at: number; files: number }[] = [];
  private news: { first: number; latest: number } | undefined;
  private askedAt = -Infinity;
  private alarmedAt = -Infinity;
  /** The alarm is from an earlier connection, whose losses this one knows nothing of. */
  private inherited = false;

  hear(report: WatchReport, limits: GuardLimits, now: number): void {
    const { last } = this;
    this.last = report;
    this.rounds = [...this.rounds.slice(-ROUNDS_KEPT), { at: now, round: report.round }];
    // Nobody knows what happened before the first report.
    if (report.changed || !last) this.news = { first: this.news?.first ?? now, latest: now };
    const files = report.missingFiles - (last?.missingFiles ?? 0);
    if (files > 0) this.losses = [...this.recentLosses(now).slice(-WAVE_FILES), { at: now, files }];

    const lost = { files: report.lostFiles, bytes: report.lostBytes };
    const allGone = lost.files > 0 && lost.files >= report.files;
    if (!allGone && !isMassLoss(lost, report, limits)) {
      if (!this.inherited) this.alarm = undefined;
    } else if (this.alarm || lost.files > (last?.lostFiles ?? 0)) {
      if (lost.files > (last?.lostFiles ?? 0)) this.alarmedAt = now;
      this.alarm = { files: lost.files, examples: report.examples };
      this.inherited = false;
    }
  }

  disconnected(): void {
    this.inherited = this.alarm !== undefined;
    this.last = this.news = undefined;
    this.rounds = [];
  }

  inWave(now: number): boolean {
    return this.recentLosses(now).reduce((total, { files }) => total + files, 0) >= WAVE_FILES;
  }

  /** True once for each sync that should be asked for. */
  takeSync(now: number): boolean {
    const { news } = this;
    if (!news || this.inWave(now)) return false;
    // The first file of a wave looks like any other deletion.
    const justLost = this.losses.length > 0 && this.last?.missingFiles !== this.last?.lostFiles;
    const overdue = now - news.first >= LONGEST_WAIT_MS + (justLost ? QUIET_MS : 0);
    const settled = now - news.latest >= QUIET_MS && (now - this.askedAt >= SPACING_MS || !!this.alarm);
    if (!overdue && !settled) return false;
    this.news = undefined;
    this.askedAt = now;
    return true;
  }

  /** A sync has judged the tree. Returns the last round that it took in, for the helper to forget. */
  synced(beganAt: number, held: boolean, now: number): number | undefined {
    if (held || beganAt > this.alarmedAt) {
      this.alarm = undefined;
      this.inherited = false;
    }
    // A sync from elsewhere that fell in a wave must not restart the count.
    if (held || this.alarm || this.inWave(now)) return undefined;
    return this.rounds.findLast(({ at }) => at < beganAt)?.round;
  }

  private recentLosses(now: number): Vigil['losses'] {
    // Rescans see a wave in steps, and the gap between two is not its end.
    const window = WAVE_MS + 1000 * (this.last?.rescan?.seconds ?? 0);
    return this.losses.filter(({ at }) => now - at < window);
  }
}
