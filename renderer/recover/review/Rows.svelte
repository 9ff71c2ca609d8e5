<script lang="ts">
  import type { ReviewRow } from '#shared/api/review.ts';
  import { plural } from '#shared/format.ts';
  import { choiceOf } from '#shared/docket.ts';
  import RowPath from '../../ui/RowPath.svelte';
  import VirtualList from '../../ui/VirtualList.svelte';
  import type { Queue } from './queue.svelte.ts';
  import { CHOICES } from './wording.ts';

  type Placed = ReviewRow & { index: number };

  const ROW_HEIGHT = 32;
  const { queue, rowAt }: { queue: Queue; rowAt: (index: number) => ReviewRow | undefined } = $props();
  let box: HTMLElement;
  const pages = $derived({
    total: queue.listing.numbers.length,
    row(index: number): Placed | undefined {
      const row = rowAt(index);
      return row && { ...row, index };
    },
  });

  const list = (): HTMLElement | null => box.querySelector('[role=listbox]');
  const choose = (index: number): void => queue.choose(queue.listing.numbers[index]);

  export const focus = (): void => list()?.focus({ preventScroll: true });

  // The rows that come next stay in sight too.
  $effect(() => {
    const top = queue.chosen * ROW_HEIGHT;
    if (top < 0 || pages.total === 0) return;
    const frame = requestAnimationFrame(() => {
      const { scrollTop = 0, clientHeight = 0 } = list() ?? {};
      list()?.scrollTo(0, Math.min(top, Math.max(scrollTop, top + 4 * ROW_HEIGHT - clientHeight)));
    });
    return () => cancelAnimationFrame(frame);
  });
</script>

<div class="rows" bind:this={box}>
  <p class="muted">{queue.cut ? 'The first ' : ''}{plural(pages.total, 'row')}</p>
  <VirtualList bind:chosen={() => queue.chosen, choose} label="Rows" rowHeight={ROW_HEIGHT} {pages}>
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
