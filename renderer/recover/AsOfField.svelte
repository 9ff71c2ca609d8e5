<script lang="ts">
  import { forWindow } from '../service/advice.ts';
  import Callout from '../ui/Callout.svelte';
  import type { Draft } from './draft.svelte.ts';
  import SnapshotField from './SnapshotField.svelte';

  const { draft }: { draft: Draft } = $props();
  const failure = $derived(draft.history.failure);
</script>

{#if failure}
  <Callout tone="danger" title="The snapshots cannot be listed" message={forWindow(failure.message)} urgent />
{:else}
  <SnapshotField
    label="Your copy as of"
    hint="Choose an earlier one only if the trouble had already reached your copy."
    snapshots={draft.snapshots}
    replaced={draft.replaced}
    held={draft.held}
    bind:value={() => draft.at, (id) => (draft.at = id)}
  />
{/if}
