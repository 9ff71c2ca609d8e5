<script lang="ts">
  import Boxes from '@lucide/svelte/icons/boxes';
  import LifeBuoy from '@lucide/svelte/icons/life-buoy';
  import { describeDrilled, describeEstimate, describeInterval, ESTIMATE_SCOPE } from '#shared/drill.ts';
  import { formatBytes, formatDuration } from '#shared/format.ts';
  import { isActive } from '#shared/jobs.ts';
  import { Controls } from '../mirror/controls.svelte.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import type { TabProps } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Panel from '../ui/Panel.svelte';
  import { drillOutcome } from './drills.ts';
  import DrillTrouble from './DrillTrouble.svelte';
  import Figures from './Figures.svelte';

  const { status, jobs, disabled }: TabProps & { disabled: boolean } = $props();
  const client = useClient();
  const controls = new Controls(client, () => status.name);
  const job = $derived(client.outage ? undefined : jobs.find((one) => one.kind === 'drill' && isActive(one)));
  const { last, overdue, everySeconds } = $derived(status.drill);
</script>

<Panel title="Drills">
  <Figures columns={2}>
    <div>
      <dt>Last drill</dt>
      <dd class="main">{drillOutcome(status.drill, client.now)}{overdue ? ' · overdue' : ''}</dd>
      {#if last}<dd>It restored {describeDrilled(last)}.</dd>{/if}
      {#if last?.command?.passed}
        <dd>Its command succeeded in {formatDuration(Math.ceil(last.command.seconds))}.</dd>
      {/if}
      <dd>{describeInterval(everySeconds)}.</dd>
    </div>
    <div>
      <dt>A full recovery takes</dt>
      {#if last?.estimate}
        <dd class="main sentence">{describeEstimate(last.estimate)}</dd>
        <dd>{ESTIMATE_SCOPE}</dd>
      {:else}
        <dd class="main">Not measured</dd>
      {/if}
    </div>
  </Figures>
  {#if job}<RunningJob {job} {controls} />{/if}
  <Refusal {controls} />
  <DrillTrouble {status} {jobs} />
  <div>
    <Choice
      icon={LifeBuoy}
      title="Restore a sample"
      text="Brings random files and earlier versions back into scratch space, checks each, and clears it away."
    >
      <Button {disabled} onclick={() => controls.drill()}>Run a drill</Button>
    </Choice>
    <Choice
      icon={Boxes}
      title="Restore everything"
      text="The same for every file and version. It needs about {formatBytes(status.bytes)} of free space."
    >
      <Button {disabled} onclick={() => controls.drill({ full: true })}>Run a full drill</Button>
    </Choice>
  </div>
</Panel>

<style>
  .sentence::first-letter {
    text-transform: uppercase;
  }
</style>
