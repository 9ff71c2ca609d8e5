// A person may save, after an apply, just what it replaced. Content alone would take that for the old damage.
import { RULES } from '#shared/reconcile.ts';
import type { Findings } from '../findings.ts';
import { CHANGED_BACK } from '../plan/reasons.ts';
import { idFrom } from '../plan/row.ts';
import { appliedIds, Docket, listPlans } from './docket.ts';

/** In whole seconds, which is all that SFTP tells. */
const secondOf = (time: string | undefined): string | undefined => time?.replace(/\.\d+Z$/, '');

/** Sends such rows to review, under a new id, so that neither their verdict nor their old decision is carried out. */
export function reviewChangedBack(home: string, name: string, { summary, items }: Findings): void {
  const earlier = listPlans(home, name).filter(
    ({ source, snapshot }) => source === summary.source && snapshot === summary.snapshot,
  );
  // Oldest first, since a later plan knows the row by the id that it is given here.
  for (const { plan } of earlier.reverse()) {
    const applied = appliedIds(home, name, plan);
    const suspects = items.filter(
      ({ row }) => applied.has(row.id) && row.server && row.server.kind !== 'folder',
    );
    if (suspects.length === 0) continue;
    const docket = Docket.open(home, name, plan);
    for (const { row } of suspects) {
      const saved = secondOf(row.server?.modifiedAt);
      // Undoing an apply brings back the date too.
      if (saved === secondOf(docket.row(row.id)?.server?.modifiedAt)) continue;
      summary.counts[row.verdict]--;
      row.id = idFrom([row.id, 'changed-back']);
      row.rule = 'changed-back';
      row.verdict = RULES['changed-back'].verdict;
      row.reason = CHANGED_BACK;
      summary.counts[row.verdict]++;
    }
  }
}
