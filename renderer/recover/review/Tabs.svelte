<!-- @component A few ways to look at one thing. -->
<script lang="ts" generics="View extends string">
  let { views, view = $bindable() }: { views: readonly View[]; view: View } = $props();
</script>

<div role="group" aria-label="View">
  {#each views as each (each)}
    <button aria-pressed={each === view} onclick={() => (view = each)}>{each}</button>
  {/each}
</div>

<style>
  div {
    display: flex;
    width: fit-content;
    padding: 2px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  button {
    padding: 3px 11px;
    border: 1px solid transparent;
    border-radius: 7px;
    background: none;
    font-size: 13px;
    cursor: pointer;
  }

  [aria-pressed='true'] {
    border-color: var(--edge);
    background: var(--surface);
  }
</style>
