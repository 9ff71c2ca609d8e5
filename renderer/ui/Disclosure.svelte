<script lang="ts">
  import type { Snippet } from 'svelte';

  let {
    summary,
    open = $bindable(false),
    children,
  }: { summary: string; open?: boolean; children: Snippet } = $props();
</script>

<details bind:open>
  <summary>{summary}</summary>
  <div>{@render children()}</div>
</details>

<style>
  summary {
    width: fit-content;
    border-radius: 4px;
    font-weight: 600;
    cursor: pointer;
  }

  div {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 18px;
    margin-top: 16px;
  }
</style>
