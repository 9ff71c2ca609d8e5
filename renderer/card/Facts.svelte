<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { syncSummary } from '../mirror/outcomes.ts';
  import { describeChanges, SYNC_OUTCOMES } from '../mirror/wording.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { ago } from '../ui/time.ts';
  import { nextRun } from './next-step.ts';

  const { status, jobs }: { status: MirrorStatus; jobs: Job[] } = $props();
  const client = useClient();
  const { lastSync, lastVerify } = $derived(status);
  const summary = $derived(syncSummary(status, jobs));
  const next = $derived(nextRun(status, jobs, client.overview?.outlooks[status.name], client.now));
</script>

<dl>
  <div>
    <dt>In the copy</dt>
    <dd class="main">{formatBytes(status.bytes)}</dd>
    <dd>{plural(status.files, 'file')}</dd>
  </div>
  <div>
    <dt>Last sync</dt>
    {#if lastSync}
      {const outcome = $derived(
        ['cancelled', 'paused'].includes(lastSync.error?.code ?? '')
          ? 'Stopped'
          : SYNC_OUTCOMES[lastSync.outcome],
      )}
      <dd class="main">{outcome} {ago(lastSync.at, client.now)}</dd>
      {#if lastSync.outcome !== 'failed'}
        <dd>
          {formatBytes(lastSync.wireBytes)} crossed the link{summary?.changedBytes
            ? ` for ${formatBytes(summary.changedBytes)} changed`
            : ''}
        </dd>
      {/if}
      {#if summary && lastSync.outcome !== 'held'}<dd>{describeChanges(summary.changes)}</dd>{/if}
    {:else}
      <dd class="main">Never</dd>
    {/if}
  </div>
  <div>
    <dt>Last verify</dt>
    {#if lastVerify}
      <dd class="main">
        {lastVerify.problemCount ? plural(lastVerify.problemCount, 'problem') : 'No problems'}
      </dd>
      <dd>{formatBytes(lastVerify.bytes)} read back</dd>
      <dd>{ago(lastVerify.at, client.now)}</dd>
    {:else}
      <dd class="main">Never</dd>
    {/if}
  </div>
  <div>
    <dt>Next sync</dt>
    <dd class="main">{client.outage ? 'Unknown' : next[0]}</dd>
    {#if !client.outage}<dd>{next[1]}</dd>{/if}
  </div>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto auto auto auto;
    justify-content: space-between;
    gap: 16px;
    color: var(--muted);
    font-size: 12.5px;
  }

  .main {
    color: var(--ink);
    font-size: 14.5px;
    font-weight: 580;
  }

  @media (width < 700px) {
    dl {
      grid-template-columns: 1fr 1fr;
    }
  }
</style>
