<!-- @component A path on one line: its name, then its folder, each cut short if it must be. -->
<script lang="ts">
  import { printable } from '#shared/format.ts';
  import Name from './Name.svelte';
  import { nameOf, parentOf } from './paths.ts';

  const { path, note = parentOf(path) }: { path: string; note?: string } = $props();
</script>

<span class="path" title={printable(path)}>
  <Name text={nameOf(path)} />
  {#if note}<span class="muted"><Name text={note} /></span>{/if}
</span>

<style>
  .path {
    flex: 1;
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .path :global(bdi) {
    white-space: pre;
  }

  .muted {
    margin-left: 6px;
    font-size: 13px;
  }
</style>
