import type { Overview } from '#shared/api.ts';
import { isActive } from '#shared/jobs.ts';
import { concernOf, VANISHING } from '../mirror/concern.ts';

/** All the mirrors in one line. */
export function headline({
  mirrors,
  jobs,
  watches = {},
}: Pick<Overview, 'mirrors' | 'jobs'> & Partial<Overview>): string {
  if (Object.values(watches).some(({ alarm }) => alarm)) return VANISHING;
  let troubled = 0;
  let arriving = 0;
  for (const status of mirrors) {
    const own = jobs.filter((job) => job.mirror === status.name);
    const syncing = own.some((job) => job.kind === 'sync' && isActive(job));
    const firstCopy = status.mirroredAt === null && ['never-synced', 'incomplete'].includes(status.verdict);
    if (firstCopy && syncing) arriving++;
    else if (status.verdict !== 'fresh' || concernOf(status, own, watches[status.name])) troubled++;
  }
  if (troubled > 0 && mirrors.length === 1) return 'Your mirror needs attention';
  if (troubled > 0)
    return `${troubled} of ${mirrors.length} mirrors ${troubled === 1 ? 'needs' : 'need'} attention`;
  if (arriving > 0) return 'Making the first copy';
  return mirrors.length === 1 ? 'Your copy is good' : `All ${mirrors.length} copies are good`;
}
