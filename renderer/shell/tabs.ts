import type { Component } from 'svelte';
import type { Job } from '#shared/jobs.ts';
import type { MirrorStatus } from '#shared/status.ts';
import Activity from '../activity/Activity.svelte';
import ConnectionTab from '../doctor/ConnectionTab.svelte';
import Files from '../files/Files.svelte';
import Settings from '../settings/Settings.svelte';
import HeldTab from '../held/HeldTab.svelte';
import PreviewTab from '../mirror/PreviewTab.svelte';
import RecoverTab from '../recover/RecoverTab.svelte';
import VerifyTab from '../verify/VerifyTab.svelte';
import type { TabName } from './routes.ts';

export interface TabProps {
  status: MirrorStatus;
  jobs: Job[];
}

interface Tab {
  name: TabName;
  label: string;
  screen: Component<TabProps>;
  /** Whether to offer it. Its address always works. */
  offered?: (status: MirrorStatus) => boolean;
  /** It has something to offer even when the mirror cannot be read. */
  worksAway?: true;
}

/** The screens of one mirror. */
export const TABS: Tab[] = [
  { name: 'held', label: 'Held', screen: HeldTab, offered: ({ hold }) => hold !== null },
  { name: 'activity', label: 'Activity', screen: Activity },
  { name: 'files', label: 'Files', screen: Files },
  { name: 'preview', label: 'Preview', screen: PreviewTab },
  { name: 'verify', label: 'Verify', screen: VerifyTab },
  { name: 'recover', label: 'Recover', screen: RecoverTab },
  { name: 'connection', label: 'Connection', screen: ConnectionTab, worksAway: true },
  { name: 'settings', label: 'Settings', screen: Settings, worksAway: true },
];
