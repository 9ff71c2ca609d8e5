<!-- @component On a mirror's card: a recovery is under way, or has stopped while nobody was looking. -->
<script lang="ts">
  import { jobDoing } from '#shared/api/recover.ts';
  import type { Job } from '#shared/jobs.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { WORK_WORDS } from './wording.ts';

  const { name, jobs, controls }: { name: string; jobs: Job[]; controls: Controls } = $props();
  const client = useClient();
  const recovery = $derived(client.overview?.recoveries[name]);
  const work = $derived(recovery?.work);
  const stopped = $derived(work && !jobDoing(work, jobs));
</script>

{#if recovery && recovery.step !== 'story'}
  <Callout
    tone={stopped ? 'warning' : 'neutral'}
    title={work && stopped ? `${WORK_WORDS[work].noun} has stopped` : 'A recovery is under way'}
    message={recovery.failure ? forWindow(recovery.failure.message) : undefined}
  >
    <div class="actions">
      <Button onclick={() => location.assign(mirrorRoute(name, 'recover'))}>Go back to it</Button>
      {#if !work || stopped}
        <Button onclick={() => controls.act('endRecovery', { name })}>It is over</Button>
      {/if}
    </div>
  </Callout>
{/if}
