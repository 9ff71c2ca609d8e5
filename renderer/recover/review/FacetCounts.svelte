<!-- @component Where the rows lie by one facet, largest first. Choosing a value narrows the list to it. -->
<script lang="ts">
  import type { Facet, FacetCount } from '#shared/api/review.ts';
  import { formatCount, printable } from '#shared/format.ts';
  import { parentOf } from '../../ui/paths.ts';
  import type { Queue } from './queue.svelte.ts';
  import { FACET_NAMES, valueName } from './wording.ts';

  const { queue, facet, values = [] }: { queue: Queue; facet: Facet; values?: FacetCount[] } = $props();
  const chosen = $derived(queue.filter[facet]);
  const above = $derived((facet === 'folder' && parentOf(chosen ?? '')) || undefined);
  const most = $derived(values[0]?.count ?? 1);
</script>

<div class="values" role="group" aria-label="By {FACET_NAMES[facet].toLowerCase()}">
  {#if chosen !== undefined}
    <button class="wider" onclick={() => queue.narrow({ [facet]: above })}>
      <span>
        {above ? `Up to ${printable(valueName(facet, above))}` : `Any ${FACET_NAMES[facet].toLowerCase()}`}
      </span>
    </button>
  {/if}
  {#each values as { value, count } (value)}
    {const label = $derived(printable(valueName(facet, value)))}
    <button
      aria-pressed={value === chosen}
      title={label}
      style:--share="{(100 * count) / most}%"
      onclick={() => queue.narrow({ [facet]: value })}
    >
      <span>{label}</span>
      <b>{formatCount(count)}</b>
    </button>
  {/each}
</div>

<style>
  .values {
    display: grid;
    grid-auto-rows: 26px;
    grid-template-columns: repeat(auto-fill, minmax(230px, 1fr));
    gap: 4px 10px;
    flex: none;
    height: 68px;
    padding: 2px 16px 10px;
    overflow-y: auto;
  }

  button {
    --bar: color-mix(in srgb, var(--sea) 20%, var(--surface));
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    padding: 0 8px;
    border: 1px solid transparent;
    border-radius: 6px;
    background: linear-gradient(to right, var(--bar) var(--share), var(--sunken) 0) border-box;
    font-size: 13px;
    outline-offset: -2px;
    cursor: pointer;
  }

  button:hover,
  [aria-pressed='true'] {
    border-color: var(--sea);
  }

  .wider {
    border-color: var(--line);
    background: none;
    color: var(--sea);
  }

  span {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  b {
    font-variant-numeric: tabular-nums;
    font-weight: 600;
  }
</style>
