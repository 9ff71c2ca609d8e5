<!-- @component What no restore can bring back, since the mirror never had it. -->
<script lang="ts">
  import type { RestoreOutcome } from '#shared/api/recover.ts';
  import Callout from '../ui/Callout.svelte';
  import Listed from './Listed.svelte';

  const { outcome }: { outcome: RestoreOutcome } = $props();
  const { partial, unread, excludes } = $derived(outcome);
</script>

{#if partial}
  <Callout
    tone="warning"
    title="This snapshot is one part of a longer sync"
    message="Some files in it are older than its date, and some are not in it at all."
  />
{/if}
<Listed
  paths={unread}
  noun="path"
  title="that the mirror could not read"
  message="Your copy has an older version of these, or none."
/>
<Listed
  paths={{ first: excludes, count: excludes.length }}
  tone="neutral"
  noun="pattern"
  title="that the mirror leaves out"
  message="Your copy never held what matches, so that must come from somewhere else."
/>
