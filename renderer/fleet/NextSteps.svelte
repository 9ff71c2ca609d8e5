<script lang="ts">
  import type { BestCopy } from '#shared/fleet.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { mirrorRoute } from '../shell/routes.ts';
  import CopyText from '../ui/CopyText.svelte';
  import Name from '../ui/Name.svelte';
  import { restoreCommand } from './command.ts';

  const { mirror, best, folder }: { mirror: string; best: BestCopy; folder: string | undefined } = $props();
  const client = useClient();
  const isHere = $derived(
    client.overview?.policy?.machine === best.machine &&
      client.overview.mirrors.some(({ name }) => name === mirror),
  );
</script>

<div>
  <h3>To recover from it</h3>
  <p>
    {#if isHere}
      It is on this computer. Pause the mirror, <a href={mirrorRoute(mirror, 'recover')}>open Recover</a>
    {:else}
      On <Name text={best.machine} />, pause the mirror, open its Recover tab
    {/if}
    and choose snapshot <Name text={best.snapshot} />. Or run this there, with a server’s folder or a local
    one as TARGET:
  </p>
  <CopyText text={restoreCommand(mirror, best.snapshot)} label="Copy the command" />
  {#if folder}<p class="muted">The mirror’s folder there is <code><Name text={folder} /></code>.</p>{/if}
</div>

<style>
  div {
    display: grid;
    gap: 6px;
    padding-top: 14px;
    margin-top: 6px;
    border-top: 1px solid var(--line);
  }

  h3 {
    font-size: 14px;
  }
</style>
