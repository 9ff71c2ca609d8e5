<!-- @component The first few of what may be a sentence for each machine. -->
<script lang="ts">
  import { formatCount } from '#shared/format.ts';
  import Disclosure from '../ui/Disclosure.svelte';
  import Name from '../ui/Name.svelte';

  const SHOWN = 3;
  const { sentences }: { sentences: string[] } = $props();
</script>

{#snippet lines(some: string[])}
  <div>
    {#each some as text, index (index)}<p><Name {text} /></p>{/each}
  </div>
{/snippet}

{@render lines(sentences.slice(0, SHOWN))}
{#if sentences.length > SHOWN}
  <Disclosure summary="{formatCount(sentences.length - SHOWN)} more">
    {@render lines(sentences.slice(SHOWN))}
  </Disclosure>
{/if}
