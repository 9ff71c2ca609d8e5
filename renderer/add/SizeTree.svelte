<script lang="ts">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Outline } from '#shared/api/setup.ts';
  import { formatBytes, printable } from '#shared/format.ts';
  import Name from '../ui/Name.svelte';

  interface Props {
    outline: Outline;
    /** What was unticked when the outline was drawn. */
    drawnWithout: string[];
    opened: string[];
    unticked: string[];
  }

  let { outline, drawnWithout, opened = $bindable(), unticked = $bindable() }: Props = $props();

  const toggled = (list: string[], item: string): string[] =>
    list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
</script>

<ul aria-label="What to copy, largest first">
  {#each outline.rows as row (row.key)}
    {const isOpen = $derived(opened.includes(row.key))}
    {const Chevron = $derived(isOpen ? ChevronDown : ChevronRight)}
    <!-- Left out with no tick of its own to put back. -->
    {const byPattern = $derived(row.excluded && !drawnWithout.includes(row.pattern))}
    <li class={{ muted: row.excluded || row.kind === 'rest' }} style:--depth={row.depth}>
      {#if row.kind === 'folder' && !row.excluded}
        <button
          type="button"
          aria-label="Inside {printable(row.name)}"
          aria-expanded={isOpen}
          onclick={() => (opened = toggled(opened, row.key))}
        >
          <Chevron size={16} />
        </button>
      {/if}
      {#if row.kind === 'rest'}
        <span class="name">{row.name}</span>
      {:else}
        <label class="name">
          <input
            type="checkbox"
            checked={!byPattern && !unticked.includes(row.pattern)}
            indeterminate={!row.excluded && row.kept.files < row.whole.files}
            disabled={byPattern}
            onchange={() => (unticked = toggled(unticked, row.pattern))}
          />
          <Name text={row.name} />
          {#if byPattern}<small>by a pattern</small>{/if}
        </label>
      {/if}
      <span class="bar">
        <span style:width="{(100 * row.kept.bytes) / (outline.whole.bytes || 1)}%"></span>
      </span>
      <svelte:element this={row.excluded ? 's' : 'span'} class="size">
        {formatBytes((row.excluded ? row.whole : row.kept).bytes)}
      </svelte:element>
    </li>
  {:else}
    <li class="muted"><span class="name">This folder is empty.</span></li>
  {/each}
</ul>

<style>
  ul {
    height: 290px;
    padding: 6px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
  }

  li {
    display: grid;
    grid-template-columns: 26px minmax(0, 1fr) 90px 72px;
    align-items: center;
    min-height: 30px;
    padding-inline: calc(var(--depth, 0) * 22px) 10px;
  }

  button {
    display: grid;
    padding: 4px;
    border: 0;
    border-radius: 6px;
    background: none;
    cursor: pointer;
  }

  .name {
    display: flex;
    grid-column: 2;
    align-items: center;
    gap: 9px;
    padding-inline: 3px 10px;
    accent-color: var(--action);
  }

  .bar,
  .bar span {
    display: block;
    height: 6px;
    border-radius: 3px;
    background: var(--line);
  }

  .bar span {
    background: var(--sea);
  }

  .size {
    font-variant-numeric: tabular-nums;
    text-align: end;
  }
</style>
