<script lang="ts">
  import { formatCount } from '#shared/format.ts';
  import Meter from '../../ui/Meter.svelte';
  import type { Queue } from './queue.svelte.ts';

  const { queue }: { queue: Queue } = $props();
  const { standing, outbox } = $derived(queue);
  const decided = $derived(standing ? standing.review - standing.undecided : 0);
</script>

<header>
  <h2>
    {#if !standing}Opening the plan…
    {:else if standing.undecided > 0}{formatCount(standing.undecided)} left to decide
    {:else}Nothing is left to decide{/if}
  </h2>
  <Meter label="Decided" fraction={standing ? (standing.review > 0 ? decided / standing.review : 1) : null} />
  {#if standing}
    <p class="muted">
      {formatCount(decided)} of {formatCount(standing.review)} decided · {outbox.steps.length > 0
        ? 'Not saved yet'
        : 'All saved'}
    </p>
  {/if}
</header>

<style>
  header {
    display: grid;
    grid-template-columns: auto minmax(40px, 1fr) auto;
    align-items: center;
    gap: 16px;
    padding: 14px 16px 10px;
    font-variant-numeric: tabular-nums;
  }

  h2 {
    font-size: 17px;
  }

  p {
    min-width: 16em;
    text-align: right;
  }
</style>
