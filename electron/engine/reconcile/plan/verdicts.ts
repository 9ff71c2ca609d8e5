import { type Rule, RULES, type VerdictCounts } from '#shared/reconcile.ts';
import { type Hash, sha256 } from '../../hash.ts';
import { isFolder } from '../../tree/entry.ts';
import { Patterns } from '../../tree/patterns.ts';
import type { Finding, Findings } from '../findings.ts';
import { baseOf, type Case } from './case.ts';
import type { Evidence, Inquiry } from './evidence.ts';
import { factFinder } from './facts.ts';
import { isLostFolder } from './pairs.ts';
import { proposeMerges } from './proposals.ts';
import { rowOf } from './row.ts';
import { judge } from './rules.ts';
import { blankTest } from './zeros.ts';

/** Those that nobody removed or moved on purpose. */
function foldersToMake(cases: Case[]): Findings['emptyFolders'] {
  return cases
    .filter(
      (item) =>
        isLostFolder(item) && !isFolder(baseOf(item)) && (item.obstacle || item.related === undefined),
    )
    .flatMap(({ path, mirror }) => (isFolder(mirror) ? [{ path, entry: mirror.entry }] : []));
}

async function rulesFor(
  { mirror, snapshot, remote, meter }: Inquiry,
  cases: Case[],
): Promise<Map<Case, Rule>> {
  const mayBeBlank = cases.flatMap(({ mirror: own, server, copy, past }) => [
    ...(own && server ? [server.entry] : []),
    ...(copy?.isBlank ? past : []),
  ]);
  const factsOf = factFinder({
    snapshot,
    unmirrored: new Patterns(snapshot.excludes),
    scratch: new Patterns(mirror.settings.scratch),
    hasWholeSeconds: remote.transport === 'sftp',
    isBlank: await blankTest(mayBeBlank, meter),
  });
  const rules = new Map<Case, Rule>();
  for (const item of cases) {
    await meter.breathe();
    const ruling = isLostFolder(item) ? 'ignore' : judge(factsOf(item));
    if (ruling !== 'ignore') rules.set(item, ruling);
  }
  return rules;
}

export async function reachVerdicts(
  inquiry: Inquiry,
  { scan, agreeing, cases }: Evidence,
): Promise<Omit<Findings, 'summary'> & { counts: VerdictCounts }> {
  const { mirror, snapshot, base, meter } = inquiry;
  const rules = await rulesFor(inquiry, cases);
  const conflicts = cases.filter((item) => rules.get(item) === 'conflict');
  const proposals = base && (await proposeMerges(conflicts, { ...inquiry, base }));

  const owners = { mirror: snapshot.users, server: scan.users, base: { ...scan.users, ...base?.users } };
  const counts = { agree: agreeing, restore: 0, keep: 0, review: 0 };
  const merges = new Map<Hash, Buffer>();
  const items: Finding[] = [];
  for (const [item, rule] of rules) {
    await meter.breathe();
    const proposal = proposals?.get(item);
    const merged = proposal && sha256(proposal);
    if (proposal && merged) merges.set(merged, proposal);
    const row = rowOf(mirror.identity.id, item, rule, merged, owners);
    items.push({ row, path: item.path, mirror: item.mirror?.entry, server: item.server?.entry, merged });
    counts[RULES[rule].verdict]++;
  }
  return { counts, items, emptyFolders: foldersToMake(cases), merges };
}
