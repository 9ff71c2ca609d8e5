<script lang="ts">
  import type { BroughtBack } from '#shared/api/files.ts';
  import { formatBytes, formatCount, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import { takeFocus } from '../ui/focus.ts';
  import Name from '../ui/Name.svelte';
  import PathList from '../ui/PathList.svelte';

  const { outcome }: { outcome: BroughtBack } = $props();
  const { restored, bytes, present, differing, failed, location, incomplete } = $derived(outcome);
</script>

<div tabindex="-1" {@attach takeFocus}>
  {#if restored + present > 0 || differing.count + failed.count === 0}
    <Callout tone="good" title="{plural(restored, 'file')} written and checked, {formatBytes(bytes)}">
      <p><code><Name text={location} /></code></p>
      {#if present > 0}<p>Already there, and the same: {formatCount(present)}.</p>{/if}
    </Callout>
  {/if}
  {#if differing.count > 0}
    <Callout
      tone="warning"
      title="{plural(differing.count, 'path')} left alone"
      message="The folder already has something else there. To get this version too, choose an empty folder."
    >
      <PathList rows={differing.first.map((path) => ({ path }))} total={differing.count} />
    </Callout>
  {/if}
  {#if failed.count > 0}
    <Callout tone="danger" title="{plural(failed.count, 'path')} could not be brought back">
      <PathList
        rows={failed.first.map(({ path, detail }) => ({ path, note: detail }))}
        total={failed.count}
      />
    </Callout>
  {/if}
  {#if incomplete}
    <Callout
      tone="warning"
      title="This snapshot is not complete"
      message="Its sync was unfinished or could not read some paths, so files may be older or missing. Try another snapshot."
    />
  {/if}
</div>

<style>
  div {
    display: grid;
    gap: 10px;
  }
</style>
