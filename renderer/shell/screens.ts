import type { Component } from 'svelte';
import Activity from '../activity/Activity.svelte';
import ConnectionTab from '../doctor/ConnectionTab.svelte';
import Files from '../files/Files.svelte';
import HeldTab from '../held/HeldTab.svelte';
import type { TabName } from '../navigation/routes.ts';
import type { TabProps } from '../navigation/tabs.ts';
import PreviewTab from '../preview/PreviewTab.svelte';
import RecoverTab from '../recover/RecoverTab.svelte';
import Settings from '../settings/Settings.svelte';
import VerifyTab from '../verify/VerifyTab.svelte';

export const SCREENS: Record<TabName, Component<TabProps>> = {
  held: HeldTab,
  activity: Activity,
  files: Files,
  preview: PreviewTab,
  verify: VerifyTab,
  recover: RecoverTab,
  connection: ConnectionTab,
  settings: Settings,
};
