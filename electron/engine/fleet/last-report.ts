// What this machine last told the fleet, and whether that still holds.
import { HomeFile } from '../notify/home-file.ts';
import { policyFor } from '../policy/policy.ts';
import { mirrorStatuses } from '../status/status.ts';
import { type Report, reportSchema } from './report.ts';

export const lastReport = (home: string): HomeFile<Report> =>
  new HomeFile(home, 'fleet/report', reportSchema);

/** The mirrors that were paused, resumed or removed since. No run follows a pause or a removal, to report it. */
export function changedSinceReport(home: string): string[] {
  const told = policyFor(home).fleet === undefined ? undefined : lastReport(home).read();
  if (!told) return [];
  const statuses = new Map(mirrorStatuses(home).map((status) => [status.name, status]));
  return told.copies
    .filter(({ mirror, verdict, paused }) => {
      const now = statuses.get(mirror);
      return now ? now.verdict !== 'unavailable' && now.paused !== paused : verdict !== 'retired';
    })
    .map(({ mirror }) => mirror);
}
