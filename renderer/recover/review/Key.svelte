<script lang="ts">
  const { name }: { name: string } = $props();
</script>

<kbd aria-hidden="true">{name}</kbd>

<style>
  kbd {
    display: inline-block;
    min-width: 20px;
    border: 1px solid var(--edge);
    border-bottom-width: 2px;
    border-radius: 5px;
    background: var(--surface);
    color: var(--ink);
    font: 600 11.5px/17px var(--monospace);
    text-align: center;
  }
</style>
