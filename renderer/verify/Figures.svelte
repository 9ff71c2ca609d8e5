<!-- @component A row of terms, each with a `dd.main` in large type. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  const { columns, children }: { columns: 2 | 3; children: Snippet } = $props();
</script>

<dl class={{ pair: columns === 2 }}>{@render children()}</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 32px;
    margin-bottom: 4px;
    color: var(--muted);
    font-size: 13px;
  }

  .pair {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }

  dl :global(.main) {
    color: var(--ink);
    font-size: 22px;
    font-weight: 620;
    letter-spacing: -0.015em;
  }

  @media (width < 700px) {
    dl,
    .pair {
      grid-template-columns: minmax(0, 1fr);
      gap: 14px;
    }
  }
</style>
