import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import type { TabName } from './routes.ts';

export interface TabProps {
  status: MirrorStatus;
  jobs: Job[];
}

interface Tab {
  name: TabName;
  label: string;
  /** Whether to offer it. Its address always works. */
  offered?: (status: MirrorStatus) => boolean;
  /** It has something to offer even when the mirror cannot be read. */
  worksAway?: true;
}

/** The screens of one mirror. */
export const TABS: Tab[] = [
  { name: 'held', label: 'Held', offered: ({ hold }) => hold !== null },
  { name: 'activity', label: 'Activity' },
  { name: 'files', label: 'Files' },
  { name: 'preview', label: 'Preview' },
  { name: 'verify', label: 'Verify' },
  { name: 'recover', label: 'Recover' },
  { name: 'connection', label: 'Connection', worksAway: true },
  { name: 'settings', label: 'Settings', worksAway: true },
];
