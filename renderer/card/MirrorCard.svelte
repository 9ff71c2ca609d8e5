<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import { isActive, type Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import DeliveryNotes from '../alerts/DeliveryNotes.svelte';
  import { Controls } from '../mirror/controls.svelte.ts';
  import { isFrozen } from '../mirror/frozen.ts';
  import JobProgress from '../mirror/JobProgress.svelte';
  import { isInTheWay } from '../mirror/outcomes.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Name from '../ui/Name.svelte';
  import SignalCard from '../ui/SignalCard.svelte';
  import WatchNotes from '../watch/WatchNotes.svelte';
  import DayStrip from './DayStrip.svelte';
  import DrillFacts from './DrillFacts.svelte';
  import Facts from './Facts.svelte';
  import LineFacts from './LineFacts.svelte';
  import MainButton from './MainButton.svelte';
  import { nextStep } from './next-step.ts';
  import Places from './Places.svelte';
  import Signal from './Signal.svelte';
  import TabLinks from './TabLinks.svelte';
  import Warnings from './Warnings.svelte';

  const { status, jobs }: { status: MirrorStatus; jobs: Job[] } = $props();
  const client = useClient();
  const id = $props.id();
  const job = $derived(client.outage ? undefined : jobs.find(isActive));
  const step = $derived(nextStep(status, client.outage ? [] : jobs, client.overview?.outlooks[status.name]));
  const controls = new Controls(client, () => status.name);
  const available = $derived(status.verdict !== 'unavailable');
</script>

<SignalCard labelledBy={id}>
  <Signal {status} />
  <div class="body">
    <div class="top">
      <h2 {id}><Name text={status.name} /></h2>
      <div class="actions">
        {#if available && !isFrozen(status)}
          <Button icon={Pause} disabled={!!client.outage} onclick={() => controls.pause()}>Pause</Button>
        {/if}
        <MainButton name={status.name} {step} {job} {controls} />
      </div>
    </div>
    <Places {status} />
    <p class="reason">
      <Name text={client.outage ? 'This copy’s state cannot be read now.' : forWindow(status.reason)} />
    </p>
    {#if job}
      <div class="foot"><JobProgress {job} /></div>
    {:else if available}
      <div class="foot"><Facts {status} {jobs} /></div>
    {/if}
    {#if available && status.verdict !== 'never-synced'}<DrillFacts
        {status}
        {controls}
        busy={isInTheWay(job)}
      />{/if}
    {#if available && !client.outage}<LineFacts line={status.line} />{/if}
    {#if available}<DayStrip {status} />{/if}
    <TabLinks {status} />
  </div>
  {#snippet warnings()}
    <Refusal {controls} />
    <WatchNotes name={status.name} />
    <Warnings {status} {jobs} {controls} {step} />
    <DeliveryNotes name={status.name} />
  {/snippet}
</SignalCard>

<style>
  .body {
    padding: 16px 20px 16px 24px;
  }

  .top {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
  }

  .actions {
    flex: none;
  }

  h2 {
    font-size: 20px;
  }

  .reason {
    margin-block: 10px 14px;
  }

  .foot {
    min-height: 108px;
    padding-block: 14px;
    border-top: 1px solid var(--line);
  }

  @media (width < 700px) {
    .body {
      padding-inline: 16px;
    }

    .top {
      flex-wrap: wrap;
    }
  }
</style>
