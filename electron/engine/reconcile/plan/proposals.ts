// Fetches the three versions of each small conflict, and proposes the merges that are clean.
import { chunks } from '../../collections.ts';
import { sha256 } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import type { Remote } from '../../remote/remote.ts';
import type { Sources } from '../../store/sources.ts';
import { isFile, type Located, type LocatedFile } from '../../tree/entry.ts';
import type { Base } from './base.ts';
import { baseOf, type Case } from './case.ts';
import { download } from './download.ts';
import { isMergeable, MAX_MERGE_BYTES, mergeText } from './merge.ts';

const BATCH_BYTES = 16 << 20;
/** A plan holds its merges in memory. Conflicts past this get no proposal. */
const MAX_PROPOSED_BYTES = 128 << 20;

type Conflict = Case & Record<'mirror' | 'server' | 'base', LocatedFile>;

const isSmall = (item: Located | undefined): boolean => isFile(item) && item.entry.size <= MAX_MERGE_BYTES;
const isCandidate = (item: Case): item is Conflict => [item.mirror, item.server, baseOf(item)].every(isSmall);
const weightOf = ({ mirror, server, base }: Conflict): number =>
  mirror.entry.size + server.entry.size + base.entry.size;

export async function proposeMerges(
  conflicts: Case[],
  { remote, sources, base, meter }: { remote: Remote; sources: Sources; base: Base; meter: Meter },
): Promise<Map<Case, Buffer>> {
  const proposals = new Map<Case, Buffer>();
  let room = MAX_PROPOSED_BYTES;
  for (const batch of chunks(conflicts.filter(isCandidate), BATCH_BYTES, weightOf)) {
    if (room <= 0) break;
    // What is here is looked at first, so that nothing is fetched for a merge that cannot be.
    const texts: { item: Conflict; ancestor: Buffer; mirror: Buffer }[] = [];
    for (const item of batch) {
      const mirror = await sources.read(item.mirror);
      const ancestor = mirror && isMergeable(mirror) ? await base.read(item.base) : undefined;
      if (mirror && ancestor && isMergeable(ancestor)) texts.push({ item, ancestor, mirror });
    }
    const fetched = await download(
      remote,
      texts.map(({ item }) => item.server),
    );
    for (const [index, { item, ancestor, mirror }] of texts.entries()) {
      await meter.breathe();
      const server = fetched[index];
      if (!server) continue;
      const hash = sha256(server);
      if ((item.server.entry.hash ??= hash) !== hash) continue;
      const merged = mergeText(ancestor, mirror, server);
      if (merged) proposals.set(item, merged);
      room -= merged?.length ?? 0;
    }
  }
  return proposals;
}
