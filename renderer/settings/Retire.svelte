<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { go } from '../navigation/routes.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Deliberate from '../ui/Deliberate.svelte';
  import Name from '../ui/Name.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import { useRetirements } from './retiring.svelte.ts';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  const retirements = useRetirements();
  const name = $derived(status.name);
  const revision = $derived(`${status.verdict} ${status.lastSync?.at}`);
  let wasAsked = $state(false);
  const plan = new Query(() =>
    wasAsked ? (void revision, client.call('planRetirement', { name })) : undefined,
  );

  function ask(): void {
    wasAsked = true;
    plan.again();
  }

  function retire(): void {
    void retirements.retire(name, plan.value?.held ?? false);
    go('overview');
  }
</script>

<!-- A hold changes the words to be typed, so a confirmation begun before it does not cover it. -->
<Deliberate
  label="Retire this copy…"
  question="Erase this copy and all its history, for good?"
  word={plan.value?.held ? `erase ${name} though held` : `erase ${name}`}
  confirmation="Erase it"
  disabled={!!client.outage || retirements.isRunning(name)}
  blocked={plan.loading || !plan.value}
  onask={ask}
  onconfirm={retire}
>
  <div class="lines">
    {#if plan.value}
      {const { folder, files, bytes, resuming, warnings, limits } = $derived(plan.value)}
      <p>
        This erases <Name text={folder} />: {resuming
          ? 'what an earlier attempt left'
          : `${plural(files, 'file')}, ${formatBytes(bytes)}, and every earlier version`}. It cannot be
        undone. The server is not touched.
      </p>
      {#each warnings as warning, index (index)}<p><strong><Name text={warning} /></strong></p>{/each}
      <p>{limits}</p>
    {:else if plan.failure}
      <p role="alert"><strong><Name text={forWindow(plan.failure.message)} /></strong></p>
    {:else}
      <p>Looking at what would be erased…</p>
    {/if}
  </div>
</Deliberate>

<style>
  .lines {
    display: grid;
    gap: 6px;
  }
</style>
