// A hold's life: what starts it, what lifts it, and what it reports meanwhile.
import type { Finding, Hold } from '#shared/guard.ts';
import { chunks, spread, sum } from '../collections.ts';
import { some } from '../lazy.ts';
import type { Plan } from '../plan/plan.ts';
import type { Remote, Scan } from '../remote/remote.ts';
import { snapshotId } from '../store/snapshot.ts';
import type { Store } from '../store/store.ts';
import { isoTime } from '../time.ts';
import { isFile, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, parentOf, ROOT } from '../tree/names.ts';
import { finder } from '../tree/walk.ts';
import { differences } from './differences.ts';
import type { Mark } from './judge.ts';
import type { Ledger } from './ledger.ts';
import { pinExpiry, withPin } from './pins.ts';
import { type Succession, successionsOf } from './signs.ts';
import type { Watch } from './watch.ts';

const CHECKED_AT_ONCE = 32;
/** About this much is downloaded to check files that SFTP shows back with their size and date. */
const RECHECKED_BYTES = 64 << 20;

const isCauseOf = (findings: Finding[], { sign }: Mark): boolean =>
  findings.some((finding) => (finding.sign === 'source-empty' ? 'gone' : finding.sign) === sign);

export function release(store: Store, ledger: Ledger): void {
  const pins = store.state.pins.map((pin) =>
    pin.by === 'hold' && pin.until === null ? { ...pin, until: pinExpiry() } : pin,
  );
  store.update({ hold: null, pins, basesUntil: pinExpiry() });
  ledger.affected = [];
  ledger.save();
}

/** One sync's dealings with a hold, old or new. */
export class Holding {
  /** The hold that this sync found, unless the return of its disk has settled it. */
  private readonly standing: Hold | null;
  private readonly proven = new Set<BytePath>();
  private unlisted: LocatedFile[] = [];

  constructor(
    private readonly store: Pick<Store, 'state' | 'catalog' | 'update'>,
    private readonly ledger: Ledger,
    private readonly plan: Plan,
    private readonly scan: Scan,
    private readonly watch: Watch,
  ) {
    this.standing = store.state.hold && !this.sameDiskIsBack() ? store.state.hold : null;
  }

  /** Starts a hold, or renews one. A renewed hold goes on saying what started it. */
  hold(): Hold {
    const { store, ledger, watch, standing } = this;
    const fresh = watch.findings();
    // What began in installed packages may have spread since.
    const known = (standing?.findings ?? []).map(({ packages, ...old }) =>
      packages && fresh.every((now) => now.packages === packages) ? { ...old, packages } : old,
    );
    const findings = [...known, ...fresh.filter(({ sign }) => !known.some((old) => old.sign === sign))];
    // A file that someone deleted in the ordinary way, while the rest was scrambled, is not awaited.
    const affected = new Set(standing ? ledger.affected : []);
    for (const mark of watch.marks) if (isCauseOf(fresh, mark)) affected.add(mark.path);
    if (!standing || affected.size > ledger.affected.length) ledger.affected = [...affected];
    if (!standing) ledger.disksChanged = this.scan.volumes !== store.state.volumes;
    ledger.save();

    for (const { path } of watch.marksOnReplaced) this.proven.add(path);
    const pinned = store.catalog.head()?.number ?? 0;
    const checkedAt = isoTime();
    const hold: Hold = {
      since: standing?.since ?? checkedAt,
      snapshot: snapshotId(pinned),
      findings,
      checkedAt,
      differences: differences(this.plan, watch.isWatched, this.proven, this.unlisted),
    };
    const pin = { snapshot: pinned, reason: findings[0]?.message ?? '', until: null, by: 'hold' } as const;
    store.update({ hold, pins: withPin(store.state.pins, pin) });
    return hold;
  }

  /** A hold that began on a sample, or part of the way through, does not know all of its files by name. */
  causeLingers(): boolean {
    const { standing } = this;
    return Boolean(
      standing &&
      this.watch.marksOnReplaced.some((mark) => mark.sign !== 'gone' && isCauseOf(standing.findings, mark)),
    );
  }

  /** Whether nothing stands, or its cause is over. The plan is then judged like any other. */
  async mayLift(remote: Remote): Promise<boolean> {
    const { ledger, plan, standing } = this;
    if (!standing) return true;
    // With the list of affected files lost, nothing can show that they are back.
    if (ledger.affected.length === 0) return standing.findings.every(({ files }) => files === 0);
    const affected = new Set(ledger.affected.filter((path) => this.watch.isWatched(path)));
    const unread = new Set(this.scan.unread.map(({ path }) => path));
    const isUnread = (path: BytePath): boolean =>
      unread.has(path) || (path !== ROOT && isUnread(parentOf(path)));
    if (some(plan.gone, ({ path }) => affected.has(path)) || [...affected].some(isUnread)) return false;

    const replaced = plan.replacements
      .flatMap(successionsOf)
      .filter(({ before }) => affected.has(before.path));
    const plainlyDiffers = ({ before: { entry }, after }: Succession): boolean =>
      entry.size !== after.entry.size || (plan.hashOf(after) ?? entry.hash) !== entry.hash;
    if (replaced.some(plainlyDiffers)) return false;
    // Only SFTP, or a file that could not be read, leaves any in doubt. They are downloaded, up to the first that differs.
    for (const pairs of chunks(
      replaced.filter(({ after }) => !plan.hashOf(after)),
      CHECKED_AT_ONCE,
    )) {
      for (const { path } of await differing(remote, pairs)) this.proven.add(path);
      if (this.proven.size > 0) return false;
    }
    if (!remote.computer) this.unlisted = await differing(remote, this.takenOnTrust(affected));
    return this.unlisted.length === 0;
  }

  /** A restore can put back the size and date of a file without its content. */
  private takenOnTrust(affected: Set<BytePath>): Succession[] {
    const now = finder(this.plan.trees, this.scan.root);
    const files = [...affected]
      .map(now)
      .filter(isFile)
      .filter(({ entry }) => entry.hash !== undefined);
    const share = RECHECKED_BYTES / (1 + sum(files, ({ entry }) => entry.size));
    return spread(files, Math.min(files.length, Math.ceil(files.length * share))).map((file) => ({
      before: file,
      after: file,
    }));
  }

  /** The disks are those of the last good sync again, and show it: a restored file never gets its old stamp. */
  private sameDiskIsBack(): boolean {
    const { store, ledger, plan, scan } = this;
    if (!ledger.disksChanged || scan.volumes === undefined || scan.volumes !== store.state.volumes)
      return false;
    const [recorded, now] = [finder(plan.trees, plan.head), finder(plan.trees, scan.root)];
    return ledger.affected.some((path) => {
      const [before, after] = [recorded(path), now(path)];
      return isFile(before) && isFile(after) && before.entry.stamp === after.entry.stamp;
    });
  }
}

async function differing(remote: Remote, pairs: Succession[]): Promise<LocatedFile[]> {
  const answers = await remote.hash(pairs.map(({ after }) => after));
  return pairs
    .map(({ before }) => before)
    .filter(({ entry }, index) => {
      const answer = answers[index];
      return typeof answer !== 'object' || answer.hash !== entry.hash;
    });
}
