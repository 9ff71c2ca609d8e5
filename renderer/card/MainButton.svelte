<!-- @component One button that changes with the mirror, so the keyboard's focus stays on it from start to cancel. -->
<script lang="ts">
  import FolderSearch from '@lucide/svelte/icons/folder-search';
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Lock from '@lucide/svelte/icons/lock';
  import Play from '@lucide/svelte/icons/play';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import ScanSearch from '@lucide/svelte/icons/scan-search';
  import Wrench from '@lucide/svelte/icons/wrench';
  import X from '@lucide/svelte/icons/x';
  import type { Job } from '#shared/jobs.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { go, mirrorRoute } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import type { Step } from './next-step.ts';

  interface Props {
    name: string;
    step: Step;
    job: Job | undefined;
    controls: Controls;
  }

  const { name, step, job, controls }: Props = $props();
  const client = useClient();
  const BUTTONS = {
    cancel: { label: 'Cancel', icon: X, does: () => job && controls.cancel(job.id) },
    find: { label: 'Find its folder', icon: FolderSearch, does: () => go('open') },
    review: {
      label: 'Review the hold',
      icon: ScanSearch,
      does: () => location.assign(mirrorRoute(name, 'held')),
    },
    repair: { label: 'Repair', icon: Wrench, does: () => controls.verify({ repair: true }) },
    inspect: {
      label: 'See the drill',
      icon: ScanSearch,
      does: () => location.assign(mirrorRoute(name, 'verify')),
    },
    stopped: { label: 'Stopped by policy', icon: Lock, does: undefined },
    resume: { label: 'Resume', icon: Play, does: () => controls.resume() },
    'sign-in': { label: 'Sign in', icon: KeyRound, does: () => controls.sync() },
    retry: { label: 'Try now', icon: RefreshCw, does: () => controls.sync() },
    sync: { label: 'Sync now', icon: RefreshCw, does: () => controls.sync() },
  } satisfies Record<Step, unknown>;
  const { label, icon, does } = $derived(BUTTONS[step]);
</script>

<Button primary={step !== 'cancel'} {icon} disabled={!!client.outage || !does} onclick={does}>{label}</Button>
