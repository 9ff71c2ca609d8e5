<!-- @component A list of any length, with only the rows in sight in the page. It is one stop for Tab. -->
<script lang="ts" generics="Row">
  import type { Snippet } from 'svelte';
  import { Virtualizer, type VirtualizerHandle } from 'virtua/svelte';

  interface Props {
    label: string;
    pages: { total: number; row(index: number): Row | undefined };
    /** The index of the chosen row, or -1. */
    chosen: number;
    rowHeight?: number;
    children: Snippet<[Row]>;
    /** Enter, or a double click. */
    onopen?: (row: Row) => void;
    /** Backspace. */
    onback?: () => void;
  }

  let { label, pages, chosen = $bindable(), rowHeight = 36, children, onopen, onback }: Props = $props();
  const id = $props.id();
  let box = $state<HTMLElement>();
  let list = $state<VirtualizerHandle>();
  const total = $derived(pages.total);
  const slots = $derived(Array.from({ length: total }, (_, index) => index));
  const hasChoice = $derived(chosen >= 0 && chosen < total);

  /** Back to the top with nothing chosen, for when it is about to list something else. */
  export function reset(takeFocus = false): void {
    chosen = -1;
    box?.scrollTo(0, 0);
    if (takeFocus) box?.focus();
  }

  export function choose(index: number): void {
    chosen = index;
    if (index >= 0) list?.scrollToIndex(index, { align: 'nearest' });
  }

  function open(index: number): void {
    const row = pages.row(index);
    if (row) onopen?.(row);
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.altKey) return;
    const screen = Math.max(1, Math.floor((box?.clientHeight ?? 0) / rowHeight) - 1);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: screen, PageUp: -screen, Home: -total, End: total };
    if (Object.hasOwn(steps, event.key)) {
      choose(Math.min(total - 1, Math.max(0, chosen + steps[event.key as keyof typeof steps])));
    } else if (event.key === 'Enter') open(chosen);
    else if (event.key === 'Backspace') onback?.();
    else return;
    event.preventDefault();
  }
</script>

<div
  bind:this={box}
  class="list"
  role="listbox"
  tabindex="0"
  aria-label={label}
  aria-activedescendant={hasChoice ? `${id}-${chosen}` : undefined}
  {onkeydown}
>
  <Virtualizer bind:this={list} data={slots} itemSize={rowHeight} keepMounted={hasChoice ? [chosen] : []}>
    {#snippet children(index)}{@render option(index)}{/snippet}
  </Virtualizer>
</div>

{#snippet option(index: number)}
  {const row = $derived(pages.row(index))}
  <!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the list has the keys) -->
  <div
    id="{id}-{index}"
    class="row"
    role="option"
    aria-selected={index === chosen}
    aria-posinset={index + 1}
    aria-setsize={total}
    style:height="{rowHeight}px"
    onclick={() => (chosen = index)}
    ondblclick={() => open(index)}
  >
    {#if row}{@render children(row)}{:else}<span class="muted">Loading…</span>{/if}
  </div>
{/snippet}

<style>
  .list {
    height: 100%;
    overflow: hidden auto;
    overflow-anchor: none;
    outline-offset: -2px;
    contain: strict;
  }

  .row {
    display: flex;
    align-items: center;
    gap: 10px;
    padding-inline: 13px 16px;
    border-left: 3px solid transparent;
    white-space: nowrap;
    cursor: default;
    user-select: none;
  }

  .row:hover {
    background: var(--sunken);
  }

  .row[aria-selected='true'] {
    border-color: var(--sea);
    background: color-mix(in srgb, var(--sea) 11%, var(--surface));
  }

  /* The focus ring is drawn beneath the rows, so the chosen row carries one too. */
  .list:focus-visible .row[aria-selected='true'] {
    outline: 2px solid var(--sea);
    outline-offset: -2px;
  }
</style>
