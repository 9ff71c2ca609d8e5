<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Name from '../ui/Name.svelte';
  import { nameOf, type Place, trailTo } from '../ui/paths.ts';

  const { name, folder, onenter }: { name: string; folder: Place; onenter: (place: Place) => void } =
    $props();
</script>

<nav aria-label="Folders above">
  {#each trailTo(folder) as place, index (place.key)}
    {#if index > 0}<ChevronRight size={14} aria-hidden="true" />{/if}
    <button
      type="button"
      aria-current={place.key === folder.key ? 'location' : undefined}
      onclick={() => onenter(place)}
    >
      <Name text={nameOf(place.path) || name} />
    </button>
  {/each}
</nav>

<style>
  nav {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    min-width: 0;
    margin-left: -6px;
    color: var(--muted);
  }

  button {
    max-width: 200px;
    padding: 3px 6px;
    overflow: hidden;
    border: 0;
    border-radius: 6px;
    background: none;
    text-overflow: ellipsis;
    cursor: pointer;
  }

  button :global(bdi) {
    white-space: pre;
  }

  button:hover {
    background: var(--sunken);
  }

  [aria-current] {
    color: var(--ink);
    font-weight: 620;
  }
</style>
