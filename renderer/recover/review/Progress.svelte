<script lang="ts">
  import type { Failure } from '#shared/errors.ts';
  import { formatCount, plural } from '#shared/format.ts';
  import { forWindow } from '../../mirror/wording.ts';
  import Button from '../../ui/Button.svelte';
  import Callout from '../../ui/Callout.svelte';
  import Meter from '../../ui/Meter.svelte';
  import type { Queue } from './queue.svelte.ts';

  const { queue, failure }: { queue: Queue; failure: Failure | null } = $props();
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

{#if outbox.failure}
  <div class="trouble">
    <Callout
      tone="danger"
      title="{plural(outbox.steps.length, 'decision')} could not be saved, so no more are taken"
      message={forWindow(outbox.failure.message)}
      urgent
    >
      <div class="actions">
        <Button primary onclick={() => outbox.flush()}>Try again</Button>
        <Button onclick={() => queue.discardUnsaved()}>Discard what is not saved</Button>
      </div>
    </Callout>
  </div>
{:else if failure}
  <div class="trouble">
    <Callout tone="danger" title="The review has stopped" message={forWindow(failure.message)} urgent>
      <div class="actions"><Button onclick={() => queue.narrow({})}>Read the list again</Button></div>
    </Callout>
  </div>
{/if}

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

  .trouble {
    padding: 0 16px 10px;
  }
</style>
