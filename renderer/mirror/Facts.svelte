<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { SyncSummary } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { ago } from '../ui/time.ts';
  import { describeChanges, SYNC_OUTCOMES } from './wording.ts';

  const { status, summary }: { status: MirrorStatus; summary: SyncSummary | null } = $props();
  const client = useClient();
  const { lastSync, lastVerify } = $derived(status);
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
        lastSync.error?.code === 'cancelled' ? 'Cancelled' : SYNC_OUTCOMES[lastSync.outcome],
      )}
      <dd class="main">{outcome} {ago(lastSync.at, client.now)}</dd>
      {#if lastSync.outcome !== 'failed'}<dd>{formatBytes(lastSync.wireBytes)} crossed the link</dd>{/if}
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
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 3fr 6.5fr 4.5fr;
    gap: 16px;
    color: var(--muted);
    font-size: 12.5px;
  }

  .main {
    color: var(--ink);
    font-size: 14.5px;
    font-weight: 580;
  }
</style>
