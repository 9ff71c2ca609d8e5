<script lang="ts">
  import { untrack } from 'svelte';
  import type { Run } from '#shared/api/activity.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { Pages } from '../ui/pages.svelte.ts';
  import { moment } from '../ui/time.ts';
  import VirtualList from '../ui/VirtualList.svelte';
  import { lookOf } from './looks.ts';
  import RunDetails from './RunDetails.svelte';
  import Trends from './Trends.svelte';

  const { status, jobs }: TabProps = $props();
  const client = useClient();
  const name = $derived(status.name);
  const revision = $derived(
    [
      status.lastSync?.at,
      status.lastVerify?.at,
      status.drill.last?.at,
      ...jobs.map((job) => job.endedAt),
    ].join(),
  );
  const pages = new Pages((offset) => (void revision, client.call('listRuns', { name, offset })));
  let chosen = $state(0);
  let run = $state.raw<Run>();

  // New runs arrive at the top. Whoever is reading an older one stays on it.
  $effect(() => {
    const rows = pages.first?.rows ?? [];
    untrack(() => {
      const index = rows.findIndex(({ job, firstAt }) => job === run?.job && firstAt === run.firstAt);
      if (chosen > 0 && index >= 0) chosen = index;
    });
  });
  $effect(() => {
    run = pages.row(chosen) ?? untrack(() => run);
  });
</script>

{#if pages.failure}
  <Callout tone="danger" title="The runs cannot be listed" message={pages.failure.message} urgent />
{:else if pages.total > 0}
  <Trends {name} {revision} />
  <div class="panel">
    <VirtualList label="Runs" {pages} rowHeight={56} bind:chosen>
      {#snippet children(row: Run)}
        {const look = $derived(lookOf(row))}
        <span class="shape" data-tone={look.tone}><look.shape size={16} aria-hidden="true" /></span>
        <span class="words">
          <span class="title">{look.title}</span>
          <span class="muted">
            {row.times > 1 ? `${moment(row.firstAt)} to ` : ''}{moment(row.at)}{row.snapshot
              ? ` · ${row.snapshot}`
              : ''}
          </span>
        </span>
      {/snippet}
    </VirtualList>
    {#if run}<RunDetails {name} {run} />{/if}
  </div>
{:else if !pages.loading}
  <Callout
    tone="neutral"
    title="Nothing has run yet"
    message="Each sync, verify and drill will be listed here."
  />
{/if}

<style>
  .panel {
    display: grid;
    grid-template: 448px / minmax(0, 2fr) minmax(0, 3fr);
    overflow: hidden;
  }

  .shape {
    display: grid;
    padding: 7px;
    border-radius: 50%;
    background: var(--wash);
    color: var(--tone);
  }

  .words {
    display: grid;
    line-height: 1.35;
  }

  .words span {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  .title {
    font-weight: 560;
  }

  .muted {
    font-size: 13px;
  }

  @media (width < 700px) {
    .panel {
      grid-template: 280px 400px / minmax(0, 1fr);
    }
  }
</style>
