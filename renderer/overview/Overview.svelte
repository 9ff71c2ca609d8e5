<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import Plus from '@lucide/svelte/icons/plus';
  import type { Overview } from '#shared/api.ts';
  import MirrorCard from '../card/MirrorCard.svelte';
  import PolicyNotes from '../computer/PolicyNotes.svelte';
  import { go } from '../navigation/routes.ts';
  import Drills from '../practice/Drills.svelte';
  import { isRehearsing } from '../practice/drills.ts';
  import PracticeGuide from '../practice/PracticeGuide.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { takeFocus } from '../ui/focus.ts';
  import { headline } from './headline.ts';

  const { overview }: { overview: Overview } = $props();
  const client = useClient();
  const title = $derived(client.outage ? 'Your mirrors, when last seen' : headline(overview));
</script>

<svelte:head><title>{client.outage ? 'Out of touch' : title} · Lifeboat</title></svelte:head>

<div class="heading">
  <h1 tabindex="-1" aria-live="polite" {@attach takeFocus}>{title}</h1>
  <div class="actions">
    <Button icon={FolderOpen} onclick={() => go('open')}>Open existing</Button>
    <Button icon={Plus} onclick={() => go('add')}>Add a mirror</Button>
  </div>
</div>

<PolicyNotes />

{#each overview.mirrors as status (status.name)}
  {const jobs = $derived(overview.jobs.filter((job) => job.mirror === status.name))}
  <MirrorCard {status} {jobs} />
  {#if overview.practice?.mirror === status.name}
    {#if !isRehearsing(overview.practice.rehearsals, status)}<PracticeGuide
        practice={overview.practice}
        {status}
        {jobs}
      />{/if}
    {#if status.mirroredAt}<Drills rehearsals={overview.practice.rehearsals} {status} {jobs} />{/if}
  {/if}
{/each}

<style>
  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 12px;
    padding-top: 4px;
  }
</style>
