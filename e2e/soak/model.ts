// What the server held at each sync, and what that lets a mirror claim.
import type { SnapshotInfo } from '../../shared/reports.ts';
import type { MirrorStatus } from '../../shared/status.ts';
import { contentsOf, departures, filesOf, shown, type Tree, type View, viewOf } from './tree.ts';

/** One sync, however it ended. The server stands still from `began` to `ended`. */
export interface Visit {
  tree: Tree;
  /** Some of the tree was locked against reading. */
  unreadable: boolean;
  began: number;
  ended: number;
}

interface Expectation {
  /** Visits, by number: from that of the last whole snapshot before it, to its own. */
  since: number;
  visit: number;
  partial: boolean;
}

const EMPTY: Tree = new Map();

/** What stood there has moved to another path, or is giving way to another kind, and its successor has yet to land. */
function isVacated(path: string, trees: Tree[], restored: Tree) {
  const items = trees.flatMap((tree) => tree.get(path) ?? []);
  const contents = contentsOf(restored);
  const hasMoved = items.some(({ content }) => contents.has(content));
  return items.some(
    ({ kind, content }) => kind !== items[0].kind || (hasMoved && content !== items[0].content),
  );
}

export class Model {
  readonly visits: Visit[] = [];
  readonly snapshots = new Map<string, Expectation>();
  /** Content written by hand in `current/`, all of which must be kept. */
  readonly localEdits = new Set<string>();
  /** Content that someone took out of `current/` and no sync has put back: all that history may lack. */
  private readonly disturbed = new Set<string>();
  private meddledAt = 0;
  private lastWhole = 0;
  readonly views: Record<'current' | 'whole' | 'partial', View>;

  constructor(transport: 'helper' | 'sftp') {
    const wholeSeconds = transport === 'sftp';
    this.views = {
      current: viewOf({ wholeSeconds }),
      whole: viewOf({ wholeSeconds, setId: true, hardLinks: !wholeSeconds }),
      partial: viewOf({ wholeSeconds, setId: true }),
    };
  }

  private visitAt(time: string) {
    return this.visits.findLastIndex(
      ({ began, ended }) => began <= Date.parse(time) && Date.parse(time) <= ended,
    );
  }

  meddled(before: Tree, after: Tree) {
    const [had, has] = [contentsOf(before), contentsOf(after)];
    for (const [path, { content }] of filesOf(before)) {
      if (after.get(path)?.content === content) continue;
      if (!this.localEdits.has(content)) this.disturbed.add(content);
      else if (!has.has(content)) this.localEdits.delete(content);
    }
    for (const content of has) if (!had.has(content)) this.localEdits.add(content);
    this.meddledAt = Date.now();
  }

  mended(tree: Tree) {
    for (const content of contentsOf(tree)) this.disturbed.delete(content);
  }

  get mayLackVersions() {
    return this.disturbed.size > 0;
  }

  /** Ties each new snapshot to the visit in which it was taken. Returns what is wrong with the list. */
  learn(listed: SnapshotInfo[]) {
    const faults: string[] = [];
    for (const { id, takenAt, partial } of listed.toReversed()) {
      const known = this.snapshots.get(id);
      if (known?.partial === partial) continue;
      if (known && partial) faults.push(`${id} was whole, and is now partial`);
      // A partial snapshot is called whole once a later sync finds nothing to add to it.
      const visit = known ? this.visits.length - 1 : this.visitAt(takenAt);
      if (visit < 0) return [`${id} is dated ${takenAt}, when no sync ran`];
      this.snapshots.set(id, { since: this.lastWhole, visit, partial });
      if (!partial && !this.visits[visit].unreadable) this.lastWhole = visit;
    }
    return faults;
  }

  /**
   * A whole snapshot is exactly what the server held. In one that is partial, or had paths unread, each path is as
   * the server held it at some sync since the last whole snapshot, or else vacated: nothing is torn, invented or lost.
   */
  judgeRestore(id: string, restored: Tree, failed: number) {
    const { since, visit, partial } = this.snapshots.get(id) as Expectation;
    const isMixed = partial || this.visits[visit].unreadable;
    const trees = this.visits.slice(isMixed ? since : visit, visit + 1).map(({ tree }) => tree);
    if (isMixed && since === 0) trees.push(EMPTY);
    const absent = trees.flatMap((tree) => [...tree]).filter(([path]) => !restored.has(path));
    const lost = new Map(absent.filter(([, { content }]) => this.disturbed.has(content)));
    const vacated = absent.filter(([path]) => partial && isVacated(path, trees, restored));
    const excused = new Map([...restored, ...lost, ...vacated]);
    const faults = departures(excused, trees, this.views[isMixed ? 'partial' : 'whole']);
    if (isMixed ? failed > lost.size : failed !== lost.size)
      faults.push(`the restore names ${failed} failures, but lacks [${[...lost.keys()].map(shown)}]`);
    return faults;
  }

  /** `askedAt` is from just before the status was read. */
  judgeStatus(status: MirrorStatus, askedAt: number, current: () => Tree) {
    const { verdict, mirroredAt, ageSeconds, files, bytes } = status;
    if (mirroredAt === null) return verdict === 'fresh' ? ['fresh, though never mirrored'] : [];
    const visit = this.visitAt(mirroredAt);
    if (visit < 0) return [`mirrored at ${mirroredAt}, when no sync ran`];
    if (this.visits[visit].unreadable) return ['its age runs from a sync that could not read everything'];
    if (ageSeconds === null || ageSeconds < Math.floor((askedAt - Date.parse(mirroredAt)) / 1000))
      return [`${ageSeconds} seconds old, though mirrored at ${mirroredAt}`];
    // An edit by hand is found by the next job, and status is no job.
    if (verdict !== 'fresh' || this.meddledAt >= Date.parse(mirroredAt)) return [];

    // A sync that was stopped just after its commit leaves a copy that is newer than it claims.
    const copy = current();
    const claimed = this.visits.slice(visit).map(({ tree }) => departures(copy, [tree], this.views.current));
    if (claimed.every((faults) => faults.length > 0))
      return claimed[0].map((fault) => `fresh, though ${fault}`);
    const held = [filesOf(copy).length, filesOf(copy).reduce((total, [, { size }]) => total + size, 0)];
    return `${held}` === `${[files, bytes]}`
      ? []
      : [`counts ${[files, bytes]} files and bytes, but holds ${held}`];
  }
}
