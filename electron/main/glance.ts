// What the tray shows, worked out without Electron.
import type { Overview } from '#shared/api.ts';
import { alertRoute } from '#shared/api/alerts.ts';
import { formatDuration } from '#shared/format.ts';
import { type MirrorStatus, type Verdict, VERDICTS } from '#shared/status.ts';

export interface Glance {
  shape: Verdict | 'unknown';
  summary: string;
  rows: { label: string; route: string }[];
}

const WORDS: Record<Verdict, string> = {
  fresh: 'good copy',
  stale: 'out of date',
  'never-synced': 'no copy yet',
  incomplete: 'incomplete',
  damaged: 'damaged',
  held: 'held for safety',
  unavailable: 'unavailable',
};

function ageOf({ ageSeconds }: MirrorStatus): string {
  if (ageSeconds === null) return '';
  return ageSeconds < 60 ? ', under a minute old' : `, ${formatDuration(ageSeconds)} old`;
}

/** With no overview the service is down, and nothing may look healthy. */
export function glanceAt(overview: Overview | undefined): Glance {
  if (!overview)
    return { shape: 'unknown', summary: 'State unknown: the service is not answering', rows: [] };
  const deleting = overview.alerts.standing.filter(({ kind }) => kind === 'mass-deletion');
  const mirrors = overview.mirrors.map((status) => {
    const { name, verdict, paused } = status;
    // A deletion under way is a hold that no sync has yet made.
    const alarmed = verdict !== 'held' && deleting.some(({ mirror }) => mirror === name);
    const words = `${alarmed ? 'being deleted on the server' : WORDS[verdict]}${paused ? ', paused' : ''}`;
    const route =
      verdict === 'held' || verdict === 'damaged' ? alertRoute({ kind: verdict, mirror: name }) : '#/';
    return { shape: alarmed ? 'held' : verdict, label: `${name}: ${words}${ageOf(status)}`, route } as const;
  });
  const rows = mirrors.map(({ label, route }) => ({ label, route }));
  const shape = VERDICTS.find((verdict) => mirrors.some((mirror) => mirror.shape === verdict));
  if (!shape) return { shape: 'never-synced', summary: 'No mirrors yet', rows };
  const troubled = mirrors.filter((mirror) => mirror.shape !== 'fresh').length;
  if (troubled === 0)
    return { shape, summary: rows.length > 1 ? 'All copies are good' : 'Your copy is good', rows };
  return { shape, summary: troubled > 1 ? `${troubled} mirrors need you` : '1 mirror needs you', rows };
}

/** macOS tints an image whose name ends in "Template" to suit the menu bar. */
export function trayImageName(shape: Glance['shape'], platform: NodeJS.Platform): string {
  return `${shape}${platform === 'darwin' ? 'Template' : ''}.png`;
}
