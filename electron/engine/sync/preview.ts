// A dry run. It changes nothing in the mirror, so unless there are server commands it can run beside a sync.
import type { PreviewedPath, SyncPreview } from '#shared/preview.ts';
import type { Context } from '../context.ts';
import { Holding } from '../guard/hold.ts';
import { Ledger } from '../guard/ledger.ts';
import { Watch } from '../guard/watch.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { refuseOwnLimit } from '../policy/enforce.ts';
import { type Prospect, prospect, scanSource } from '../prospect/prospect.ts';
import { Patience } from '../reach/patience.ts';
import { withSource } from '../reach/reach.ts';
import type { Remote, ServerRemote } from '../remote/remote.ts';
import { lockMirror } from '../store/lock.ts';
import { reading } from '../store/reader.ts';
import { rootOf } from '../store/snapshot.ts';
import { EXAMPLES, readState } from '../store/state.ts';
import type { Store } from '../store/store.ts';
import { survey } from '../store/survey.ts';
import { isoTime } from '../time.ts';
import { diff } from '../tree/diff.ts';
import { isFile, type LocatedFile, sameEntry } from '../tree/entry.ts';
import { filesOf } from '../tree/moves.ts';
import { display } from '../tree/names.ts';
import { probeRate } from './probe.ts';
import { Workload } from './workload.ts';

export interface PreviewOptions {
  accept?: boolean | undefined;
  hostKey?: string | undefined;
  patienceMs?: number | undefined;
  /** How many paths of each kind to name. */
  listed?: number | undefined;
}

type View = Pick<Store, 'catalog' | 'layout' | 'traits' | 'state' | 'root'>;

/** What crosses the wire beside the content: for each file, and as a share of it. */
const OVERHEAD = { helper: 16, sftp: 400, share: 1.01 };
const PROBED_FILES = 64;

function changesIn(
  { plan }: Prospect,
  { carries, carriedFolders, replacements }: Workload,
  listed: number,
): Pick<SyncPreview, 'changes' | 'paths'> {
  // SFTP cannot prove a move without fetching the file, but size and date make it likely.
  const likely = replacements
    .filter(({ mayBeMove, hash }) => mayBeMove && hash === undefined)
    .map(({ pair }) => ({ from: pair.before, to: pair.after }))
    .filter(({ from, to }) => from.entry.size === to.entry.size && from.entry.mtime === to.entry.mtime);
  const origins = new Map([...carries, ...likely].map(({ from, to }) => [to.path, from.path]));
  const vacated = new Set(origins.values());
  const changes = { added: 0, changed: 0, removed: 0, moved: 0 };
  const paths: SyncPreview['paths'] = { added: [], changed: [], removed: [], moved: [] };
  for (const folder of carriedFolders) {
    changes.moved += folder.to.entry.tree.files;
    for (const { from, to } of filesOf(plan.trees, folder)) {
      if (paths.moved.length >= listed) break;
      paths.moved.push({ path: display(to.path), bytes: to.entry.size, from: display(from.path) });
    }
  }
  for (const { before, after } of diff(plan.trees, plan.head, plan.target, { moved: carriedFolders })) {
    const item = after ?? before;
    if (!item || item.entry.kind === 'folder' || (!after && vacated.has(item.path))) continue;
    const entry = isFile(after) ? { ...after.entry, hash: plan.hashOf(after) } : after?.entry;
    if (before && entry && sameEntry(before.entry, entry)) continue;
    const from = after && origins.get(after.path);
    const kind = !after ? 'removed' : from !== undefined ? 'moved' : before ? 'changed' : 'added';
    if (changes[kind]++ >= listed) continue;
    const row: PreviewedPath = { path: display(item.path), bytes: isFile(item) ? item.entry.size : 0 };
    paths[kind].push(from === undefined ? row : { ...row, from: display(from) });
  }
  return { changes, paths };
}

async function guardOn(
  { settings }: Mirror,
  view: View,
  { plan, scan, isWatched }: Prospect,
  remote: Remote,
  meter: Meter,
): Promise<Pick<SyncPreview, 'wouldHold' | 'findings'>> {
  const ledger = new Ledger(view.layout);
  const watch = new Watch(view, ledger, plan, { limits: settings.guard, isWatched }, meter);
  const holding = new Holding({ ...view, update: () => undefined }, ledger, plan, scan, watch);
  if (holding.causeLingers() || !(await holding.mayLift(remote)))
    return { wouldHold: true, findings: view.state.hold?.findings ?? [] };
  if (!watch.objects()) await watch.sample(remote);
  const findings = watch.findings();
  return { wouldHold: findings.length > 0, findings };
}

/** `sample` is some of them, with the largest first. */
function toFetch(workload: Workload): {
  files: number;
  bytes: number;
  mended: number;
  sample: LocatedFile[];
} {
  const work = { files: 0, bytes: 0, mended: 0, sample: [] as LocatedFile[] };
  for (const { file, isHere, offline, mends } of workload.tasks()) {
    if (mends) work.mended++;
    if (isHere || offline || file.entry.size === 0) continue;
    work.files++;
    work.bytes += file.entry.size;
    if (file.entry.size > (work.sample[0]?.entry.size ?? 0)) work.sample.unshift(file);
    else work.sample.push(file);
    work.sample.splice(PROBED_FILES);
  }
  return work;
}

async function look(
  mirror: Mirror,
  view: View,
  remote: ServerRemote,
  { accept = false, listed = EXAMPLES }: PreviewOptions,
  meter: Meter,
): Promise<SyncPreview> {
  const at = isoTime();
  const sighting = await scanSource(mirror, view, remote, meter);
  const seen = await prospect(view, sighting, remote, accept, meter);
  const { seconds: planning } = meter;
  const found = await survey(view.layout.current, view.catalog, view.root, view.traits, meter);
  const workload = new Workload(seen, found, mirror, accept);
  const guard = accept
    ? { wouldHold: false, findings: [] }
    : await guardOn(mirror, view, seen, remote, meter);

  const { files, bytes, mended, sample } = toFetch(workload);
  const measured = files > 0 ? await probeRate(remote, sample, bytes, meter) : undefined;
  const limit = meter.limit() ?? Infinity;
  const onWire = bytes * OVERHEAD.share + files * OVERHEAD[remote.transport];
  const isKnown = files === 0 || measured !== undefined;
  return {
    name: mirror.name,
    outcome: 'previewed',
    transport: remote.transport,
    at,
    ...changesIn(seen, workload, listed),
    mended,
    unreadCount: seen.unread.size,
    unread: [...seen.unread].slice(0, listed).map(([path, cause]) => ({ path: display(path), cause })),
    ...guard,
    unjudged: accept
      ? 0
      : workload.replacements.filter(({ pair }) => seen.isWatched(pair.before.path)).length,
    fetchFiles: files,
    fetchBytes: bytes,
    bytesPerSecond: measured ?? null,
    limit: Number.isFinite(limit) ? limit : null,
    estimatedSeconds: isKnown ? Math.ceil(planning + onWire / Math.min(measured ?? Infinity, limit)) : null,
    wireBytes: meter.wireBytes(),
  };
}

function previewOverLink(mirror: Mirror, options: PreviewOptions, context: Context): Promise<SyncPreview> {
  const { layout, traits } = mirror;
  const route = { ...mirror, hostKey: options.hostKey, commands: { open: false } };
  return Meter.during(context, (meter) =>
    reading(layout, (catalog) => {
      const view = {
        layout,
        traits,
        catalog,
        state: readState(layout),
        root: rootOf(catalog, catalog.head()),
      };
      return new Patience(context, meter, options.patienceMs).carry((own, connected) =>
        withSource(route, own, meter, (remote) => {
          connected();
          return look(mirror, view, remote, options, meter);
        }),
      );
    }),
  );
}

export async function previewSync(
  name: string,
  options: PreviewOptions,
  context: Context,
): Promise<SyncPreview> {
  const mirror = loadMirror(context.home, name);
  refuseOwnLimit(context.home, name, context.limit);
  const { beforeSync, afterSync } = mirror.registration;
  // Its command after would thaw or drop the frozen source that a sync is still reading.
  const lock = beforeSync || afterSync ? await lockMirror(mirror.layout) : undefined;
  return previewOverLink(mirror, options, context).finally(() => lock?.release());
}
