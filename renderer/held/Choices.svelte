<script lang="ts">
  import Anchor from '@lucide/svelte/icons/anchor';
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import LifeBuoy from '@lucide/svelte/icons/life-buoy';
  import Package from '@lucide/svelte/icons/package';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import { type Hold, packagesBehind } from '#shared/guard.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import AcceptChange from './AcceptChange.svelte';

  interface Props {
    name: string;
    hold: Hold;
    kept: boolean;
    disabled: boolean;
    paused: boolean;
    controls: Controls;
    onkeep: () => void;
  }

  const { name, hold, kept, disabled, paused, controls, onkeep }: Props = $props();
  const packages = $derived(packagesBehind(hold));
</script>

<div>
  {#if packages}
    <Choice
      icon={Package}
      title="It is only {packages}, which can be installed again"
      text="Marks it as scratch: it is still copied, but keeps no history and never stops a sync."
    >
      <Button disabled={disabled || paused} onclick={() => controls.unguardPackages()}>
        Stop guarding it
      </Button>
    </Choice>
  {/if}
  <Choice
    icon={LifeBuoy}
    title="The server needs its files back"
    text="Lifeboat leads you through it, and shows you a plan before it changes anything."
  >
    <Button primary onclick={() => location.assign(mirrorRoute(name, 'recover'))}>Recover</Button>
  </Choice>
  <Choice
    icon={Anchor}
    title={kept ? 'Your copy is kept' : 'I am not sure yet'}
    text={kept
      ? `Snapshot ${hold.snapshot} is pinned until you release it, whatever the server does.`
      : 'Pins your copy as it is now, for good, and leaves the hold in place.'}
  >
    <Button
      disabled={disabled && !kept}
      onclick={kept ? () => location.assign(mirrorRoute(name, 'files')) : onkeep}
    >
      {kept ? 'Browse the files' : 'Keep my copy'}
    </Button>
  </Choice>
  <Choice
    icon={RefreshCw}
    title="The server has been put right"
    text="The hold lifts once the files are back as they were. Each scheduled sync checks this too."
  >
    <Button disabled={disabled || paused} onclick={() => controls.sync()}>Check again</Button>
  </Choice>
  <Choice
    icon={ArrowDownToLine}
    title="The change was meant"
    text="Makes your copy match the server, and ends the hold."
  >
    <AcceptChange {name} {hold} {kept} {controls} disabled={disabled || paused} />
  </Choice>
</div>
