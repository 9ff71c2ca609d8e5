<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import { type Facet, FACETS, type ReviewCounts } from '#shared/api/review.ts';
  import { printable } from '#shared/format.ts';
  import FacetCounts from './FacetCounts.svelte';
  import { oneAtATime } from './one-at-a-time.ts';
  import type { Queue } from './queue.svelte.ts';
  import { FACET_NAMES, valueName } from './wording.ts';

  const TYPING_MILLISECONDS = 250;
  /** Counting a large plan after every key would hold up the rows themselves. */
  const RECOUNT_MILLISECONDS = 1000;
  const { queue, ondone }: { queue: Queue; ondone: () => void } = $props();
  let field: HTMLInputElement;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let opened = $state<Facet | undefined>('folder');
  let counts = $state.raw<ReviewCounts>();

  export const search = (): void => field.select();

  const recount = oneAtATime(async () => {
    const result = await queue.client.call('countReview', { ...queue.plan, filter: queue.filter });
    counts = result.ok ? result.value : undefined;
  });
  $effect(() => {
    void queue.listing;
    if (opened) void recount();
  });
  $effect(() => {
    if (!opened || !queue.standing) return;
    const pause = setTimeout(recount, RECOUNT_MILLISECONDS);
    return () => clearTimeout(pause);
  });

  function oninput(): void {
    clearTimeout(timer);
    timer = setTimeout(applyWords, TYPING_MILLISECONDS);
  }

  /** Also on leaving the field, so that the list is never changed later, under a decision. */
  function applyWords(): void {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    queue.narrow({ words: field.value });
  }

  function onkeydown(event: KeyboardEvent): void {
    if (!event.isComposing && ['Enter', 'Escape'].includes(event.key)) ondone();
  }
</script>

<div class="filters" role="group" aria-label="Filters">
  {#each FACETS as facet (facet)}
    {const value = $derived(queue.filter[facet])}
    <button
      class={{ set: value !== undefined }}
      aria-expanded={opened === facet}
      onclick={() => (opened = opened === facet ? undefined : facet)}
    >
      <span>{FACET_NAMES[facet]}{value === undefined ? '' : `: ${printable(valueName(facet, value))}`}</span>
      <ChevronDown size={14} aria-hidden="true" />
    </button>
  {/each}
  <input
    bind:this={field}
    class="control"
    aria-label="Words in the path"
    placeholder="Search paths  /"
    maxlength="256"
    spellcheck="false"
    {oninput}
    {onkeydown}
    onblur={applyWords}
  />
</div>
{#if opened}<FacetCounts {queue} facet={opened} values={counts?.facets[opened]} />{/if}

<style>
  .filters {
    display: flex;
    flex-wrap: wrap;
    gap: 6px;
    padding: 0 16px 10px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 4px;
    max-width: 260px;
    height: 32px;
    padding: 0 8px 0 11px;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
    background: none;
    font-size: 13px;
    cursor: pointer;
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .set {
    background: color-mix(in srgb, var(--sea) 11%, var(--surface));
    font-weight: 600;
  }

  [aria-expanded='true'] {
    border-color: var(--sea);
  }

  [aria-expanded='true'] :global(svg) {
    rotate: 180deg;
  }

  input {
    flex: 1 1 130px;
    width: 0;
    min-height: 32px;
    padding-block: 0;
  }
</style>
