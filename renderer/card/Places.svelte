<script lang="ts">
  import HardDrive from '@lucide/svelte/icons/hard-drive';
  import Lock from '@lucide/svelte/icons/lock';
  import Server from '@lucide/svelte/icons/server';
  import type { MirrorStatus } from '#shared/status.ts';
  import { DISK_LOOKS } from '../mirror/disks.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Name from '../ui/Name.svelte';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  const disk = $derived(status.encryption && DISK_LOOKS[status.encryption.state]);
  // Nobody chose the practice mirror's folder, so its long path would only puzzle a newcomer.
  const practice = $derived(client.overview?.practice?.mirror === status.name);
</script>

<ul class="muted">
  <li><Server size={14} role="img" aria-label="From" /><Name text={status.source} /></li>
  <li title={practice ? status.folder : undefined}>
    <HardDrive size={14} role="img" aria-label="Kept in" /><Name
      text={practice ? 'Lifeboat’s own folder on this computer' : status.folder}
    />
  </li>
  {#if disk}<li><disk.shape size={14} aria-hidden="true" />{disk.label}</li>{/if}
  {#if status.managed?.listed}<li><Lock size={14} aria-hidden="true" />Managed</li>{/if}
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
