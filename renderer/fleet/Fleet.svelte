<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { useClient } from '../service/client.svelte.ts';
  import { takeFocus } from '../ui/focus.ts';
  import Answers from './Answers.svelte';
  import BeforeForm from './BeforeForm.svelte';
  import Copies from './Copies.svelte';
  import Gaps from './Gaps.svelte';
  import { recallPlace } from './place.ts';
  import PlaceForm from './PlaceForm.svelte';
  import type { Reading } from './reading.svelte.ts';
  import ReadingBar from './ReadingBar.svelte';
  import ReadingTrouble from './ReadingTrouble.svelte';

  const { reading }: { reading: Reading } = $props();
  const client = useClient();
  const policyFolder = $derived(client.overview?.policy?.fleet ?? null);
  const location = $derived(reading.place?.location ?? policyFolder);
  const view = $derived(location ? reading.view : null);
  let changing = $state(false);

  onMount(() => reading.follow());

  $effect(() => {
    const folder = policyFolder;
    untrack(() => {
      if (!folder) reading.place ??= recallPlace();
      if (location) void reading.read();
    });
  });
</script>

<svelte:head><title>Fleet · Lifeboat</title></svelte:head>

<div class="heading">
  <h1 tabindex="-1" {@attach takeFocus}>Who has the best copy?</h1>
  {#if location}<ReadingBar {reading} {location} bind:changing />{/if}
</div>

{#if changing || !location || (reading.place && !view)}
  <PlaceForm {reading} {policyFolder} ondone={() => (changing = false)} />
{/if}
{#if location}<ReadingTrouble {reading} />{/if}

{#if view}
  <BeforeForm {reading} {view} />
  <Answers {reading} {view} />
  <Gaps {view} />
  {#if view.copies.length > 0}<Copies {reading} {view} />{/if}
{/if}

<style>
  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 4px 12px;
    padding-top: 4px;
  }
</style>
