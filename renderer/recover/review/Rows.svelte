<script lang="ts">
  import { untrack } from 'svelte';
  import type { ReviewRow } from '#shared/api/review.ts';
  import { plural } from '#shared/format.ts';
  import { choiceOf } from '#shared/docket.ts';
  import RowPath from '../../files/RowPath.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';
  import type { Queue } from './queue.svelte.ts';
  import { CHOICES } from './wording.ts';

  type Placed = ReviewRow & { index: number };

  const { queue, rowAt }: { queue: Queue; rowAt: (index: number) => ReviewRow | undefined } = $props();
  let box: HTMLElement;
  let list = $state<ReturnType<typeof VirtualList<Placed>>>();
  const pages = $derived({
    total: queue.listing.numbers.length,
    row(index: number): Placed | undefined {
      const row = rowAt(index);
      return row && { ...row, index };
    },
  });

  export const focus = (): void => box.querySelector<HTMLElement>('[role=listbox]')?.focus();

  /** The list also reports the moves that the queue itself made, which by their turn could be long past. */
  function choose(index: number): void {
    if (index !== queue.chosen) queue.choose(queue.listing.numbers[index]);
  }

  $effect(() => {
    const { chosen } = queue;
    void pages;
    untrack(() => list?.choose(chosen));
  });
</script>

<div class="rows" bind:this={box}>
  <p class="muted">{queue.cut ? 'The first ' : ''}{plural(pages.total, 'row')}</p>
  <VirtualList bind:this={list} bind:chosen={() => queue.chosen, choose} label="Rows" rowHeight={32} {pages}>
    {#snippet children(row: Placed)}
      {const { decision, removes } = $derived(queue.listing.mark(row.index))}
      {const choice = $derived(choiceOf({ verdict: row.verdict, decision }))}
      {const isRemoval = $derived(choice === 'mirror' && removes)}
      <RowPath path={row.path} />
      {#if choice}
        <span class="mark" data-tone={isRemoval ? 'danger' : decision ? 'good' : 'neutral'}>
          {decision ? '' : 'Auto: '}{isRemoval ? 'Remove' : CHOICES[choice]}
        </span>
      {/if}
    {/snippet}
  </VirtualList>
</div>

<style>
  .rows {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
    border-right: 1px solid var(--line);
  }

  p {
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
    font-size: 13px;
  }

  .mark {
    padding: 0 7px;
    border-radius: 9px;
    background: var(--wash);
    color: var(--tone);
    font-size: 12px;
    font-weight: 600;
  }
</style>
