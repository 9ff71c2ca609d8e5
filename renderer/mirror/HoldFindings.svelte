<script lang="ts">
  import { formatBytes, plural, printable } from '#shared/format.ts';
  import type { FolderTally, Hold } from '#shared/guard.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Command from '../ui/Command.svelte';
  import PathList from '../ui/PathList.svelte';
  import { ago } from '../ui/time.ts';

  const { name, hold }: { name: string; hold: Hold } = $props();
  const client = useClient();
  const differences = $derived(hold.differences.map(({ files, kind }) => `${plural(files, 'file')} ${kind}`));

  function row({ folder, files, bytes, examples: [example] }: FolderTally): { path: string; note: string } {
    const tally = `${plural(files, 'file')}, ${formatBytes(bytes)}`;
    return { path: folder || '.', note: example ? `${tally}, such as ${example}` : tally };
  }
</script>

<Callout tone="danger" title="Syncing stopped {ago(hold.since, client.now)}, and your copy is kept as it was">
  {#each hold.findings as { sign, message, folders } (sign)}
    <p>{printable(message)}</p>
    <PathList rows={folders.map(row)} />
  {/each}
  {#if differences.length > 0}
    <p>On the server, {ago(hold.checkedAt, client.now)}: {differences.join(', ')}.</p>
  {/if}
  <p>If this is a disaster, get the files back: <Command words={['restore', name, 'FOLDER']} /></p>
  <p>If it was meant, take the change: <Command words={['sync', name, '--accept']} /></p>
</Callout>
