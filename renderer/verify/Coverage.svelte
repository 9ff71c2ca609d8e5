<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Meter from '../ui/Meter.svelte';
  import { ago } from '../ui/time.ts';
  import Figures from './Figures.svelte';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  const { lastVerify, readBack } = $derived(status);
  const when = (time: string | null): string =>
    time ? ago(time, client.now).replace(/^./, (first) => first.toUpperCase()) : 'Never';
</script>

<Figures columns={3}>
  <div>
    <dt>Last verify</dt>
    {#if lastVerify}
      <dd class="main">
        {lastVerify.problemCount ? plural(lastVerify.problemCount, 'problem') : 'No problems'}
      </dd>
      <dd>
        {plural(lastVerify.files, 'file')}, {formatBytes(lastVerify.bytes)}, {ago(lastVerify.at, client.now)}
      </dd>
    {:else}
      <dd class="main">Never</dd>
    {/if}
  </div>
  <div>
    <dt>Every byte last read</dt>
    <dd class="main">{when(readBack.allReadSince)}</dd>
    {#if readBack.share !== null}
      <dd>The next round is {Math.floor(readBack.share * 100)}% done</dd>
      <dd class="meter"><Meter label="This round of reading back" fraction={readBack.share} /></dd>
    {/if}
  </div>
  <div>
    <dt>Compared with the server</dt>
    <dd class="main">{when(readBack.comparedAt)}</dd>
  </div>
</Figures>

<style>
  .meter {
    margin-top: 6px;
  }
</style>
