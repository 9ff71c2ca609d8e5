<script lang="ts">
  import { untrack } from 'svelte';
  import { type ReviewRow, ROWS_AHEAD } from '#shared/api/review.ts';
  import { plural } from '#shared/format.ts';
  import Button from '../../ui/Button.svelte';
  import Name from '../../ui/Name.svelte';
  import Contents from './Contents.svelte';
  import type { Queue } from './queue.svelte.ts';
  import VersionTable from './VersionTable.svelte';
  import { Viewer } from './viewer.svelte.ts';

  const { queue, row }: { queue: Queue; row: ReviewRow | undefined } = $props();
  const viewer = untrack(() => new Viewer(queue));
  const { listing } = $derived(queue);
  const number = $derived(listing.numbers[queue.chosen]);
  let box: HTMLElement;

  $effect(() => {
    if (number === undefined) return;
    untrack(() => {
      const ahead = listing
        .openAfter(queue.chosen, ROWS_AHEAD)
        .flatMap((index) => listing.numbers[index] ?? []);
      viewer.show({ number, ahead, unfolded: false });
      box.scrollTo(0, 0);
    });
    return () => viewer.show(undefined);
  });
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<section bind:this={box} aria-label="The chosen row" tabindex="0">
  {#if row}
    <div>
      <h3><Name text={row.path} /></h3>
      <p><Name text={row.reason} /></p>
      {#if row.applied}<p><b>This has been applied. What follows is as the plan found it.</b></p>{/if}
    </div>
    <VersionTable {row} />
    <Contents {row} {viewer} />
  {:else if queue.standing && number === undefined}
    <div class="rest">
      {#if listing.openAfter(-1, 1).length > 0}
        <p class="muted">Choose a row, or press N for the next one that is not decided.</p>
      {:else}
        <h3>{listing.numbers.length > 0 ? 'Every row here is decided' : 'No row fits these filters'}</h3>
        <p class="muted">
          {queue.standing.undecided > 0
            ? `Widen the filters to see the ${plural(queue.standing.undecided, 'row')} still to decide.`
            : 'Nothing on the server changes until you apply the plan.'}
        </p>
        {#if queue.standing.undecided === 0}
          <Button onclick={() => scrollTo(0, 0)}>Show the next step</Button>
        {/if}
      {/if}
    </div>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 12px 16px 16px;
    overflow-y: auto;
    outline-offset: -2px;
  }

  h3 {
    margin-bottom: 3px;
    font-size: 15px;
  }

  .rest {
    display: grid;
    justify-items: center;
    gap: 8px;
    margin: auto;
    text-align: center;
  }
</style>
