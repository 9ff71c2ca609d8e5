<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { Difference, Hold } from '#shared/guard.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Panel from '../ui/Panel.svelte';
  import PathList from '../ui/PathList.svelte';
  import { ago } from '../ui/time.ts';

  const { hold }: { hold: Hold } = $props();
  const client = useClient();
  const KINDS: Record<Difference['kind'], string> = {
    missing: 'missing from the server',
    different: 'different on the server',
    older: 'older on the server',
    new: 'new on the server, and not in your copy',
  };
</script>

<Panel title="How the server differs now">
  <p class="muted">Last compared {ago(hold.checkedAt, client.now)}.</p>
  {#each hold.differences as { kind, files, folders } (kind)}
    <details>
      <summary>{plural(files, 'file')} {KINDS[kind]}</summary>
      <PathList
        rows={folders.map((tally) => ({
          path: tally.folder,
          note: `${plural(tally.files, 'file')}, ${formatBytes(tally.bytes)}`,
        }))}
      />
    </details>
  {:else}
    <p>No file differed.</p>
  {/each}
</Panel>

<style>
  p {
    margin-top: -8px;
  }

  summary {
    font-weight: 560;
    cursor: pointer;
  }
</style>
