<!-- @component A signal beside its details, or above them in a narrow window, with any warnings beneath both. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    labelledBy: string;
    /** The signal, and then one element with the details. */
    children: Snippet;
    warnings: Snippet;
  }

  const { labelledBy, children, warnings }: Props = $props();
</script>

<article class="panel" aria-labelledby={labelledBy}>
  {@render children()}
  <div class="warnings">{@render warnings()}</div>
</article>

<style>
  article {
    display: grid;
    grid-template-columns: 256px minmax(0, 1fr);
    overflow: hidden;
  }

  .warnings {
    display: none;
    grid-column: 1 / -1;
    gap: 10px;
    padding: 16px;
    border-top: 1px solid var(--line);
  }

  .warnings:has(> :global(*)) {
    display: grid;
  }

  @media (width < 700px) {
    article {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
