<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatCount } from '#shared/format.ts';
  import Name from './Name.svelte';

  interface Props {
    rows: { path: string; note?: string }[];
    /** How many there are, if `rows` holds only the first. */
    total?: number;
    /** Ends each row. */
    action?: Snippet<[path: string, index: number]>;
  }

  const FOLDED_ROWS = 5;
  const { rows, total = rows.length, action }: Props = $props();
  let unfolded = $state(false);
  const foldable = $derived(rows.length > FOLDED_ROWS);
  const shown = $derived(unfolded ? rows : rows.slice(0, FOLDED_ROWS));
</script>

<ul>
  {#each shown as { path, note }, index (index)}
    <li>
      <code><Name text={path} /></code>
      {#if note}<span class="muted"><Name text={note} /></span>{/if}
      {@render action?.(path, index)}
    </li>
  {/each}
</ul>
{#if total > rows.length && (unfolded || !foldable)}
  <p>
    And {formatCount(total - rows.length)} more.
  </p>
{/if}
{#if foldable}
  <button type="button" aria-expanded={unfolded} onclick={() => (unfolded = !unfolded)}>
    {unfolded ? 'Show fewer' : 'Show more'}
  </button>
{/if}

<style>
  ul {
    margin-top: 4px;
    border-radius: 7px;
    background: var(--surface);
  }

  li {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    justify-content: space-between;
    gap: 0 24px;
    padding: 7px 12px;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  code {
    margin-right: auto;
  }

  span {
    font-size: 13px;
  }

  button {
    justify-self: start;
    padding: 2px 0;
    border: 0;
    background: none;
    color: var(--tone);
    font-weight: 560;
    text-decoration: underline;
    text-underline-offset: 3px;
    cursor: pointer;
  }
</style>
