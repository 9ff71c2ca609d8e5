<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import X from '@lucide/svelte/icons/x';
  import type { Failure } from '#shared/errors.ts';
  import { isActive, type Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import Facts from './Facts.svelte';
  import JobProgress from './JobProgress.svelte';
  import { syncSummary } from './outcomes.ts';
  import Places from './Places.svelte';
  import Signal from './Signal.svelte';
  import Warnings from './Warnings.svelte';

  const { status, jobs }: { status: MirrorStatus; jobs: Job[] } = $props();
  const client = useClient();
  const id = $props.id();
  const job = $derived(client.outage ? undefined : jobs.find(isActive));
  let refusal = $state<Failure | null>(null);

  async function sync(hostKey?: string): Promise<void> {
    refusal = await client.act('startSync', { name: status.name, hostKey });
  }

  async function verify(): Promise<void> {
    refusal = await client.act('startVerify', { name: status.name });
  }

  async function cancel(): Promise<void> {
    if (job) refusal = await client.act('cancelJob', { jobId: job.id });
  }
</script>

<article class="panel" aria-labelledby={id}>
  <Signal {status} />
  <div class="body">
    <div class="top">
      <h2 {id}><Name text={status.name} /></h2>
      <!-- A running job's own button becomes Cancel, so the keyboard's focus is already on it. -->
      <div class="actions">
        <Button
          icon={job?.kind === 'verify' ? X : ShieldCheck}
          disabled={!!client.outage || job?.kind === 'sync'}
          onclick={job ? cancel : verify}
        >
          {job?.kind === 'verify' ? 'Cancel' : 'Verify'}
        </Button>
        <Button
          primary={!job}
          icon={job?.kind === 'sync' ? X : RefreshCw}
          disabled={!!client.outage || job?.kind === 'verify'}
          onclick={job ? cancel : () => sync()}
        >
          {job?.kind === 'sync' ? 'Cancel' : 'Sync now'}
        </Button>
      </div>
    </div>
    <Places {status} />
    <p class="reason">
      <Name text={client.outage ? 'This copy’s state cannot be read now.' : status.reason} />
    </p>
    {#if job}
      <div class="foot"><JobProgress {job} /></div>
    {:else if status.verdict !== 'unavailable'}
      <div class="foot"><Facts {status} summary={syncSummary(status, jobs)} /></div>
    {/if}
  </div>
  <div class="warnings">
    {#if refusal}<Callout tone="warning" title="That did not work" message={refusal.message} urgent />{/if}
    <Warnings {status} {jobs} ontrust={sync} />
  </div>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: 256px minmax(0, 1fr);
    overflow: hidden;
  }

  .body {
    padding: 16px 20px 16px 24px;
  }

  .top {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
  }

  h2 {
    font-size: 20px;
  }

  .reason {
    margin-block: 10px 14px;
  }

  .foot {
    min-height: 94px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }

  .warnings {
    display: none;
    grid-column: 1 / -1;
    gap: 10px;
    padding: 16px;
    border-top: 1px solid var(--line);
  }

  .warnings:has(> :global(*)) {
    display: grid;
  }
</style>
