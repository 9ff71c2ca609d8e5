// Looks at what a restore left in scratch space, without taking its word for any of it.
import type { DrillProblem } from '#shared/drill.ts';
import type { PathTrouble, RestoreReport } from '#shared/restore.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { hashFile } from '../disk/source.ts';
import { accepts, type Traits } from '../disk/traits.ts';
import { excuser } from '../history/needs.ts';
import type { Meter } from '../meter.ts';
import type { Suspect } from '../status/drill-record.ts';
import type { Catalog } from '../store/catalog.ts';
import { hasVersion } from '../store/history.ts';
import type { Layout } from '../store/layout.ts';
import { rootOf, snapshotId } from '../store/snapshot.ts';
import { Sources } from '../store/sources.ts';
import { readState } from '../store/state.ts';
import { hashOf, isFile, type Located, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, display, join, parentOf, ROOT } from '../tree/names.ts';
import { Patterns } from '../tree/patterns.ts';
import { holdsEveryName } from '../tree/spelling.ts';
import { atRoot, walk } from '../tree/walk.ts';
import type { Batch } from './batches.ts';
import { sizeOf } from './sample.ts';

export interface Checked {
  /** What came back right. */
  files: number;
  bytes: number;
  failures: { problem: DrillProblem; suspect: Suspect }[];
  skipped: PathTrouble[];
}

export interface Ground {
  layout: Layout;
  /** Where the batch was restored. */
  target: BytePath;
  /** Of the scratch disk. */
  traits: Traits;
  meter: Meter;
}

type Cause = Pick<DrillProblem, 'kind' | 'detail'>;

class Restored {
  private readonly folders = new Map<BytePath, boolean>();

  constructor(
    private readonly target: BytePath,
    private readonly meter: Meter,
  ) {}

  async look({ path, entry }: Located): Promise<'right' | 'absent' | 'wrong'> {
    if (entry.kind === 'folder') return this.isFolder(path) ? 'right' : 'absent';
    const at = join(this.target, path);
    const stats = this.isFolder(parentOf(path)) ? disk.lstat(at) : undefined;
    if (!stats) return 'absent';
    if (entry.kind === 'link')
      return stats.isSymbolicLink() && disk.readlink(at) === entry.target ? 'right' : 'wrong';
    if (!stats.isFile()) return 'wrong';
    // It has its true mode, which may keep even its owner out.
    if (!(stats.mode & 0o400)) accepts(() => disk.chmod(at, stats.mode | 0o400));
    return (await hashFile(at, this.meter, (count) => this.meter.add(0, count))) === entry.hash
      ? 'right'
      : 'wrong';
  }

  /** A real folder, under real folders, which can now be entered. */
  private isFolder(path: BytePath): boolean {
    const known = this.folders.get(path);
    if (known !== undefined) return known;
    const at = join(this.target, path);
    const stats = path === ROOT || this.isFolder(parentOf(path)) ? disk.lstat(at) : undefined;
    if (stats?.isDirectory() && (stats.mode & 0o500) !== 0o500)
      accepts(() => disk.chmod(at, stats.mode | 0o500));
    this.folders.set(path, stats?.isDirectory() ?? false);
    return this.isFolder(path);
  }
}

/** Why the mirror lacks a file, as it stands now: a sync may have landed meanwhile. Undefined if it rightly does. */
function lossExplainer(
  layout: Layout,
  catalog: Catalog,
  snapshot: number,
): (file: LocatedFile) => Cause | undefined {
  const [snapshots, state] = [catalog.snapshots(), readState(layout)];
  const isExcused = excuser(snapshots, state);
  const freed = new Patterns(
    state.freed.flatMap(({ patterns, through }) => (snapshot <= through ? patterns : [])),
  );
  return (file) => {
    if (snapshot === snapshots.at(-1)?.number) {
      return disk.lstat(join(layout.current, file.place))
        ? { kind: 'damaged', detail: 'its content in the copy is not what was mirrored' }
        : { kind: 'missing', detail: 'it is gone from the copy' };
    }
    if (isExcused({ file, snapshot }) || freed.covers(file.path)) return undefined;
    return hasVersion(layout, hashOf(file.entry))
      ? { kind: 'history-damaged', detail: `its version in ${snapshotId(snapshot)} is damaged` }
      : {
          kind: 'history-missing',
          detail: `the mirror has no sound copy of its version in ${snapshotId(snapshot)}`,
        };
  };
}

export async function checkBatch(
  catalog: Catalog,
  { snapshot, items }: Batch,
  report: RestoreReport,
  { layout, target, traits, meter }: Ground,
): Promise<Checked> {
  const checked: Checked = { files: 0, bytes: 0, failures: [], skipped: [] };
  const restored = new Restored(target, meter);
  const sources = new Sources(layout, meter);
  const explainLoss = lossExplainer(layout, catalog, snapshot.number);
  const admitted = new Map([
    ...report.differing.map((path) => [path, 'another file took its place'] as const),
    ...[...report.failed, ...(report.proof?.unproved ?? [])].map(
      ({ path, detail }) => [path, detail] as const,
    ),
  ]);
  const trial = `${target}.trial` as BytePath;
  const isInMirror = (file: LocatedFile): Promise<boolean> =>
    sources.copy(file, trial).finally(() => removeAll(trial));

  async function causeOf(item: Located, look: 'absent' | 'wrong'): Promise<Cause | undefined> {
    if (look === 'absent' && isFile(item) && !(await isInMirror(item))) return explainLoss(item);
    const [path, detail] = [display(item.path), admitted.get(display(item.path))];
    if (detail !== undefined && (!holdsEveryName(traits) || !traits.links))
      return void checked.skipped.push({ path, detail });
    return look === 'wrong'
      ? { kind: 'wrong-content', detail: 'what was restored is not what was mirrored' }
      : { kind: 'not-restored', detail: detail ?? 'the restore left it out' };
  }

  for (const item of items ?? walk(catalog, atRoot(rootOf(catalog, snapshot)))) {
    await meter.breathe();
    meter.current = item.path;
    const look = await restored.look(item);
    if (item.entry.kind === 'file') meter.add(1, 0);
    if (look === 'right') {
      checked.files += Number(item.entry.kind !== 'folder');
      checked.bytes += sizeOf(item);
      continue;
    }
    const cause = await causeOf(item, look);
    if (!cause) continue;
    checked.failures.push({
      problem: { path: display(item.path), ...cause, snapshot: snapshotId(snapshot.number) },
      suspect: { snapshot: snapshot.number, path: item.path },
    });
  }
  return checked;
}
