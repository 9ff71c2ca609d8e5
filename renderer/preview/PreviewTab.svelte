<!-- @component What a sync would do. It asks the server only when told to: on a thin line, looking has a cost. -->
<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import ScanEye from '@lucide/svelte/icons/scan-eye';
  import X from '@lucide/svelte/icons/x';
  import { onDestroy } from 'svelte';
  import type { Failure } from '#shared/errors.ts';
  import { isActive } from '#shared/jobs.ts';
  import type { SyncPreview } from '#shared/preview.ts';
  import { Controls } from '../mirror/controls.svelte.ts';
  import { isFrozen } from '../mirror/frozen.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import type { TabProps } from '../navigation/tabs.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Meter from '../ui/Meter.svelte';
  import Panel from '../ui/Panel.svelte';
  import { ago } from '../ui/time.ts';
  import PreviewResult from './PreviewResult.svelte';

  const { status, jobs }: TabProps = $props();
  const client = useClient();
  const controls = new Controls(client, () => status.name);
  const job = $derived(client.outage ? undefined : jobs.find(isActive));
  let jobId = $state<string>();
  let failure = $state.raw<Failure | null>(null);
  let answer = $state.raw<{ preview: SyncPreview; lastSync: string | undefined }>();
  /** A sync since then has made it untrue. One that ended earlier has not, however late the window heard of it. */
  const preview = $derived.by(() => {
    if (answer?.preview.name !== status.name) return undefined;
    const { lastSync } = status;
    const endedBefore = lastSync?.endedAt !== undefined && lastSync.endedAt <= answer.preview.at;
    return endedBefore || answer.lastSync === lastSync?.at ? answer.preview : undefined;
  });

  async function look(): Promise<void> {
    const lastSync = status.lastSync?.at;
    failure = null;
    answer = undefined;
    jobId = crypto.randomUUID();
    const result = await client.call('previewSync', { name: status.name, jobId });
    jobId = undefined;
    if (result.ok) answer = { preview: result.value, lastSync };
    else if (result.failure.code !== 'cancelled') failure = result.failure;
  }

  function stop(): void {
    if (jobId) void controls.cancel(jobId);
  }

  onDestroy(stop);
</script>

<Panel title="What a sync would do">
  <div class="top">
    <p class="muted" role="status">
      {#if jobId}Comparing the server with the copy…
      {:else if preview}Compared with the server {ago(preview.at, client.now)}. The copy was not touched.
      {:else}Compares the server with the copy and measures the link. It changes nothing.{/if}
    </p>
    <div class="actions">
      <Button
        primary={!jobId && !preview}
        icon={jobId ? X : ScanEye}
        disabled={!!client.outage}
        onclick={jobId ? stop : look}
      >
        {jobId ? 'Stop' : preview ? 'Preview again' : 'Preview'}
      </Button>
      {#if preview && !preview.wouldHold && !job && !isFrozen(status)}
        <Button primary icon={RefreshCw} disabled={!!client.outage} onclick={() => controls.sync()}>
          Sync now
        </Button>
      {/if}
    </div>
  </div>
  {#if jobId}<Meter label="Progress of the preview" fraction={null} />{/if}
  {#if job}<RunningJob {job} {controls} />{/if}
  <Refusal {controls} />
  {#if failure}
    <Callout
      tone="warning"
      title="The preview could not finish"
      message={forWindow(failure.message)}
      urgent
    />
  {/if}
  {#if preview}<PreviewResult {preview} />{/if}
</Panel>

<style>
  .top {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 24px;
  }

  .actions {
    flex: none;
  }
</style>
