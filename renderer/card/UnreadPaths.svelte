<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { UNREAD_CAUSES } from '../mirror/wording.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';

  const { status, busy, controls }: { status: MirrorStatus; busy: boolean; controls: Controls } = $props();
  const isManaged = $derived(status.managed?.locked.includes('exclude'));
</script>

<Callout
  tone="warning"
  title="{plural(status.unreadCount, 'path')} could not be copied"
  message="Whatever the mirror held there, it still holds, and each sync tries again. {isManaged
    ? 'Only your administrator can leave a path out.'
    : 'A path that you leave out is no longer copied; Settings can undo that.'}"
>
  <PathList
    rows={status.unread.map(({ path, cause }) => ({ path, note: UNREAD_CAUSES[cause] }))}
    total={status.unreadCount}
  >
    {#snippet action(path, index)}
      <!-- Here the copy holds the only good content, so leaving it out is no remedy. -->
      {#if status.unread[index]?.cause !== 'rotted' && !isManaged}
        <Button disabled={busy || controls.acting} onclick={() => controls.exclude(path)}>Leave out</Button>
      {/if}
    {/snippet}
  </PathList>
</Callout>
