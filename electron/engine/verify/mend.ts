// The course of a repair: permissions, then this disk, then the server, and last a second look.
import { hasCode, LifeboatError } from '#shared/errors.ts';
import type { Problem } from '#shared/reports.ts';
import { disk } from '../disk/disk.ts';
import { removeAll } from '../disk/files.ts';
import { accepts, mirrorMode } from '../disk/traits.ts';
import type { Meter } from '../meter.ts';
import type { Sighting } from '../prospect/prospect.ts';
import type { Remote } from '../remote/remote.ts';
import { basesIn, versionPath } from '../store/history.ts';
import type { Store } from '../store/store.ts';
import { checkCopy, untrusted } from '../sync/local.ts';
import { hashOf } from '../tree/entry.ts';
import { join } from '../tree/names.ts';
import { inspect, type Inspection } from './inspect.ts';
import { Repair } from './repair.ts';

export type AskServer = (job: (remote: Remote, sighting: Sighting) => Promise<void>) => Promise<void>;

/** What was only closed to its owner needs no other copy. Returns whether there was any such thing. */
async function reopen(store: Store, { found }: Inspection, meter: Meter): Promise<boolean> {
  let opened = [...found.flaws.values()].some(({ flaw }) => flaw === 'closed');
  const now = opened ? await checkCopy(store, meter) : found;
  for (const { path: name, place, entry } of untrusted(found)) {
    const path = join(store.layout.current, place);
    // What a missing folder held is skipped: a link may stand in that folder's place.
    const stats = now.flaws.get(name)?.flaw === 'missing' ? undefined : disk.lstat(path);
    if (stats?.isFile() && !(stats.mode & 0o400) && accepts(() => disk.chmod(path, mirrorMode(entry))))
      opened = true;
  }
  return opened;
}

/** Resolves with why the server could not be asked, if it could not. */
async function searchServer(repair: Repair, askServer: AskServer): Promise<string | undefined> {
  try {
    if (repair.needsServer) await askServer((remote, sighting) => repair.searchServer(remote, sighting));
    return undefined;
  } catch (error) {
    const ours = hasCode(error, 'cancelled', 'disk-full', 'disk-error', 'store-damaged');
    if (ours || !(error instanceof LifeboatError)) throw error;
    return error.message;
  }
}

function writeOff(store: Store, { versions }: Inspection): void {
  const lost = versions.map(({ entry }) => hashOf(entry));
  store.update({ lost: [...store.state.lost, ...lost] });
  for (const hash of lost) removeAll(versionPath(store.layout, hash, true));
  // Sound versions may be read from the undamaged parts of a lost one.
  const bases = basesIn(store.layout);
  for (const hash of lost) if (!bases.has(hash)) removeAll(versionPath(store.layout, hash));
}

/** Nothing is written off unless the server could be asked for it. */
export async function mend(
  store: Store,
  first: Inspection,
  askServer: AskServer,
  { acceptLoss }: { acceptLoss?: boolean | undefined },
  meter: Meter,
): Promise<{ left: Problem[]; writtenOff: Problem[] }> {
  meter.begin('repairing');
  const scope = {
    paths: new Set(untrusted(first.found).map(({ path }) => path)),
    hashes: new Set(first.versions.map(({ entry }) => hashOf(entry))),
  };
  const again = (): Promise<Inspection> => inspect(store, meter, scope);
  const repair = new Repair(store, (await reopen(store, first, meter)) ? await again() : first, meter);
  let refusal: string | undefined;
  try {
    await repair.searchMirror();
    refusal = await searchServer(repair, askServer);
    meter.begin('repairing');
    await repair.apply();
  } finally {
    repair.discardSpares();
  }
  let after = await again();
  let writtenOff: Problem[] = [];
  if (acceptLoss && refusal === undefined && after.versions.length > 0) {
    writeOff(store, after);
    writtenOff = after.problems.filter(({ kind }) => kind.startsWith('history'));
    after = await again();
  }
  const unrepaired =
    refusal === undefined
      ? 'neither history nor the server has the recorded content'
      : `the server could not be asked for it: ${refusal}`;
  return { left: after.problems.map((problem) => ({ ...problem, unrepaired })), writtenOff };
}
