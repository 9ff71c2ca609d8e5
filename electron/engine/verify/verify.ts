import { toFailure } from '#shared/errors.ts';
import type { Problem, VerifyReport } from '#shared/reports.ts';
import type { Context } from '../context.ts';
import { hasErrno } from '../disk/disk.ts';
import { reportedAfter } from '../fleet/after-run.ts';
import { refusePlainDisk } from '../host/requirement.ts';
import { Meter } from '../meter.ts';
import { loadMirror, type Mirror } from '../mirror/mirror.ts';
import { refuseOwnLimit } from '../policy/enforce.ts';
import { scanSource, type Sighting } from '../prospect/prospect.ts';
import { withSource } from '../reach/reach.ts';
import type { Remote } from '../remote/remote.ts';
import { inspectReplaced } from '../replaced/inspect.ts';
import type { Catalog } from '../store/catalog.ts';
import { logRun } from '../store/log.ts';
import { reading } from '../store/reader.ts';
import { rootOf } from '../store/snapshot.ts';
import { EXAMPLES, readState, type State } from '../store/state.ts';
import { Store } from '../store/store.ts';
import { isoTime } from '../time.ts';
import { display } from '../tree/names.ts';
import { inspectBooks, repairBooks } from './books.ts';
import { keyOf } from './findings.ts';
import { inspect } from './inspect.ts';
import { type AskServer, mend } from './mend.ts';
import { compareWithSource, type Comparison, sourceProblems } from './source.ts';

export interface VerifyOptions {
  /** Also have the server hash its files. */
  source?: boolean | undefined;
  repair?: boolean | undefined;
  /** With `repair`: write off the earlier versions that nothing can bring back. */
  acceptLoss?: boolean | undefined;
  hostKey?: string | undefined;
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
    if (repairing && books.length > 0) repairBooks(repairing);
    const inspection = await reading(layout, (catalog) =>
      inspect({ ...mirror, catalog, state: readState(layout) }, meter),
    );
    const saved = await inspectReplaced(layout, meter);
    const [files, bytes] = [inspection.files + saved.files, inspection.bytes + saved.bytes];
    const found = [...books, ...inspection.problems, ...saved.problems];
    let problems = found;
    let writtenOff: Problem[] = [];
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
    record(problems, { round: undefined, allReadSince: this.at });
    if (repairing && found.length > 0) {
      const askServer: AskServer = async (job) => {
        await refusePlainDisk(this.context.home, mirror.registration.folder);
        return this.onServer(repairing.catalog, job);
      };
      const mended = await repairing.healing(() => mend(repairing, inspection, askServer, options, meter));
      const unmended =
        saved.problems.length > 0 ? await inspectReplaced(layout, meter, { repair: true }) : saved;
      problems = [...inspectBooks(layout), ...mended.left, ...unmended.problems];
      writtenOff = mended.writtenOff;
      record(problems);
    }
    const left = new Set([...problems, ...writtenOff].map(keyOf));
    const repaired = found.filter((problem) => !left.has(keyOf(problem)));

    const compare = (remote: Remote, sighting: Sighting): Promise<Comparison> =>
      compareWithSource(remote, sighting, readState(layout).rotted, meter);
    const comparison = options.source
      ? await reading(layout, (catalog) => this.onServer(catalog, compare))
      : undefined;
    const all = [...problems, ...(comparison ? sourceProblems(comparison) : [])];
    if (comparison)
      record(all, {
        rotted: [...comparison.rotted, ...comparison.unsettled],
        comparing: undefined,
        comparedAt: this.at,
      });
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
      writtenOff,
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
}

export function verifyMirror(name: string, options: VerifyOptions, context: Context): Promise<VerifyReport> {
  return reportedAfter(context, () => verifyNamed(name, options, context));
}

async function verifyNamed(name: string, options: VerifyOptions, context: Context): Promise<VerifyReport> {
  const mirror = loadMirror(context.home, name);
  refuseOwnLimit(context.home, name, context.limit);
  return Meter.during(context, async (meter) => {
    const verify = new Verify(mirror, options, context, meter);
    let locked = false;
    try {
      return await Store.write(mirror, (store) => {
        locked = true;
        const at = isoTime();
        return verify.run(store).catch((error: unknown) => {
          try {
            logRun(store.layout, { job: 'verify', at, outcome: 'failed', error: toFailure(error) });
          } catch {
            // The first failure is the one to report.
          }
          throw error;
        });
      });
    } catch (error) {
      if (locked || options.repair || !hasErrno(error, 'EROFS', 'EACCES', 'EPERM')) throw error;
      return verify.run(undefined);
    }
  });
}
