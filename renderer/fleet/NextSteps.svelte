<script lang="ts">
  import { type BestCopy, type FleetCopy, NEEDS_ANOTHER_KEY } from '#shared/fleet.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
  import CopyText from '../ui/CopyText.svelte';
  import Name from '../ui/Name.svelte';
  import { restoreCommand } from './command.ts';

  const { mirror, best, copy }: { mirror: string; best: BestCopy; copy: FleetCopy | undefined } = $props();
  const client = useClient();
  const isHere = $derived(
    client.overview?.policy?.machine === best.machine &&
      client.overview.mirrors.some(({ name }) => name === mirror),
  );
</script>

<div>
  <h3>To recover from it</h3>
  <p>
    {#if isHere}It is on this computer. Pause{:else}On <Name text={best.machine} />, pause{/if}
    the mirror{copy?.lastVerify ? '' : ' and verify it'}, then
    {#if isHere}<a href={mirrorRoute(mirror, 'recover')}>open Recover</a>{:else}open Recover{/if}
    and choose snapshot <Name text={best.snapshot} />. In a terminal, TARGET is where the files should go:
  </p>
  <CopyText text={restoreCommand(mirror, best.snapshot)} label="Copy the command" />
  {#if copy?.lastSync?.confined}<p>{NEEDS_ANOTHER_KEY}</p>{/if}
  {#if copy?.folder}<p class="muted">It is kept in <code><Name text={copy.folder} /></code>.</p>{/if}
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
