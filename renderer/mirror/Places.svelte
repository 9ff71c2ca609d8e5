<script lang="ts">
  import HardDrive from '@lucide/svelte/icons/hard-drive';
  import Server from '@lucide/svelte/icons/server';
  import type { MirrorStatus } from '#shared/status.ts';
  import Name from '../ui/Name.svelte';

  const { status }: { status: MirrorStatus } = $props();
</script>

<ul class="muted">
  <li><Server size={14} role="img" aria-label="From" /><Name text={status.source} /></li>
  <li><HardDrive size={14} role="img" aria-label="Kept in" /><Name text={status.folder} /></li>
</ul>

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 0 18px;
    margin-top: 4px;
    font-size: 13px;
  }

  li {
    display: flex;
    gap: 6px;
  }

  li :global(svg) {
    margin-top: 3px;
  }
</style>
