import { hasCode, LifeboatError, toFailure } from '#shared/errors.ts';
import type { Problem, VerifyReport } from '#shared/reports.ts';
import type { Context } from '../context.ts';
import { hasErrno } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { reading } from '../history/reader.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { withSource } from '../mirror/reach.ts';
import type { Remote } from '../remote/remote.ts';
import type { Catalog } from '../store/catalog.ts';
import { writeDocument } from '../store/document.ts';
import { versionPath } from '../store/history.ts';
import { logRun } from '../store/log.ts';
import { rootOf } from '../store/snapshot.ts';
import { EXAMPLES, readState, type State } from '../store/state.ts';
import { Store } from '../store/store.ts';
import { untrusted } from '../sync/local.ts';
import { scanSource, type Sighting } from '../sync/prospect.ts';
import { isoTime } from '../time.ts';
import { hashOf } from '../tree/entry.ts';
import { display } from '../tree/names.ts';
import { inspectBooks } from './books.ts';
import { inspect, type Inspection } from './inspect.ts';
import { Repair } from './repair.ts';
import { type Comparison, compareWithSource } from './source.ts';

export interface VerifyOptions {
  /** Also have the server hash its files. */
  source?: boolean | undefined;
  repair?: boolean | undefined;
  /** With `repair`: write off the earlier versions that nothing can bring back. */
  acceptLoss?: boolean | undefined;
  hostKey?: string | undefined;
}

const keyOf = ({ kind, path, detail }: Problem): string =>
  kind === 'catalog' || kind.startsWith('history') ? `${kind} ${path} ${detail}` : path;

function sourceProblems({ rotted, unreadable }: Comparison): Problem[] {
  const detail =
    'on the server its content has changed under the same size and date; the copy keeps the good one';
  return [
    ...rotted.map(({ path }): Problem => ({ path: display(path), kind: 'source-rotted', detail })),
    ...unreadable.map((path): Problem => ({
      path: display(path),
      kind: 'source-unreadable',
      detail: 'the server cannot read it',
    })),
  ];
}

class Verify {
  private readonly at = isoTime();

  constructor(
    private readonly mirror: Mirror,
    private readonly options: VerifyOptions,
    private readonly context: Context,
    private readonly meter: Meter,
  ) {}

  /** With no `store`, as on a read-only disk, nothing is recorded. */
  async run(store: Store | undefined): Promise<VerifyReport> {
    const { mirror, options, meter } = this;
    const { layout } = mirror;
    const repairing = options.repair ? store : undefined;
    const books = inspectBooks(layout);
    if (repairing && books.length > 0) this.repairBooks(repairing);
    let inspection = await reading(layout, (catalog) =>
      inspect({ ...mirror, catalog, state: readState(layout) }, meter),
    );
    const { files, bytes } = inspection;
    const found = [...books, ...inspection.problems];
    let problems = found;
    // What was found is recorded before the server is asked anything, as that may fail.
    const record = (all: Problem[], change: Partial<State> = {}): void => {
      const lastVerify = {
        at: this.at,
        files,
        bytes,
        problemCount: all.length,
        problems: all.slice(0, EXAMPLES),
      };
      store?.update({ ...change, lastVerify, damage: problems.length, unmended: 0 });
    };
    record(problems);
    if (repairing && found.length > 0) {
      inspection = await this.repair(repairing, inspection);
      problems = [...inspectBooks(layout), ...inspection.problems];
      record(problems);
    }
    const left = new Set(problems.map(keyOf));
    const repaired = found.filter((problem) => !left.has(keyOf(problem)));

    const compare = (remote: Remote, sighting: Sighting): Promise<Comparison> =>
      compareWithSource(remote, sighting, meter);
    const comparison = options.source
      ? await reading(layout, (catalog) => this.onServer(catalog, compare))
      : undefined;
    const all = [...problems, ...(comparison ? sourceProblems(comparison) : [])];
    if (comparison) record(all, { rotted: comparison.rotted });
    const totals = { files, bytes, seconds: meter.seconds, wireBytes: meter.wireBytes() };
    if (store)
      logRun(layout, {
        job: 'verify',
        at: this.at,
        ...totals,
        problems: all.length,
        repaired: repaired.length,
      });
    return {
      name: mirror.name,
      ...totals,
      problems: all,
      repaired,
      changedOnSource: comparison?.changed.map(display) ?? [],
    };
  }

  private onServer<Result>(
    catalog: Catalog,
    job: (remote: Remote, sighting: Sighting) => Promise<Result>,
  ): Promise<Result> {
    const { mirror, meter } = this;
    const known = { catalog, root: rootOf(catalog, catalog.head()), state: readState(mirror.layout) };
    return withSource({ ...mirror, hostKey: this.options.hostKey }, this.context, meter, async (remote) =>
      job(remote, await scanSource(mirror, known, remote, meter)),
    );
  }

  private repairBooks(store: Store): void {
    const { layout, identity, settings } = this.mirror;
    store.rebuild();
    writeDocument(layout.identity, identity);
    writeDocument(layout.settings, settings);
  }

  private async repair(store: Store, inspection: Inspection): Promise<Inspection> {
    const { mirror, meter } = this;
    meter.begin('repairing');
    const repair = new Repair(store, inspection, meter);
    await repair.searchMirror();
    let obstacle = 'neither history nor the server has the recorded content';
    let asked = true;
    try {
      if (repair.needsServer)
        await this.onServer(store.catalog, (remote, sighting) => repair.searchServer(remote, sighting));
    } catch (error) {
      if (!(error instanceof LifeboatError) || hasCode(error, 'cancelled', 'disk-full', 'disk-error'))
        throw error;
      obstacle = `the server could not be asked for it: ${toFailure(error).message}`;
      asked = false;
    }
    meter.begin('repairing');
    await repair.apply();

    const scope = {
      paths: new Set(untrusted(inspection.found).map(({ path }) => path)),
      hashes: new Set(inspection.versions.map(({ entry }) => hashOf(entry))),
    };
    const again = (): Promise<Inspection> =>
      inspect({ ...mirror, catalog: store.catalog, state: store.state }, meter, scope);
    let after = await again();
    if (this.options.acceptLoss && asked && after.versions.length > 0) {
      const lost = after.versions.map(({ entry }) => hashOf(entry));
      store.update({ lost: [...store.state.lost, ...lost] });
      for (const hash of lost)
        for (const packed of [true, false]) removeAll(versionPath(store.layout, hash, packed));
      after = await again();
    }
    return { ...after, problems: after.problems.map((problem) => ({ ...problem, unrepaired: obstacle })) };
  }
}

export async function verifyMirror(
  name: string,
  options: VerifyOptions,
  context: Context,
): Promise<VerifyReport> {
  const mirror = loadMirror(context.home, name);
  return Meter.during(context, async (meter) => {
    const verify = new Verify(mirror, options, context, meter);
    let locked = false;
    try {
      return await Store.write(mirror, (store) => {
        locked = true;
        return verify.run(store);
      });
    } catch (error) {
      if (locked || options.repair || !hasErrno(error, 'EROFS', 'EACCES')) throw error;
      return verify.run(undefined);
    }
  });
}
