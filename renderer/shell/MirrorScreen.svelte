<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { formatDuration } from '#shared/format.ts';
  import { concernOf } from '../mirror/concern.ts';
  import { VERDICT_LOOKS } from '../mirror/verdicts.ts';
  import { mirrorRoute, ROUTES } from '../navigation/routes.ts';
  import { type TabProps, TABS } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { takeFocus } from '../ui/focus.ts';
  import Name from '../ui/Name.svelte';
  import Away from './Away.svelte';
  import { SCREENS } from './screens.ts';

  const { status, jobs, tab }: TabProps & { tab: string } = $props();
  const client = useClient();
  const look = $derived(VERDICT_LOOKS[client.outage ? 'unknown' : status.verdict]);
  const age = $derived(status.ageSeconds);
  const concern = $derived(
    client.outage ? null : concernOf(status, jobs, client.overview?.watches[status.name]),
  );
  const shown = $derived(TABS.find(({ name }) => name === tab));
  const offered = $derived(TABS.filter((each) => each === shown || (each.offered?.(status) ?? true)));
</script>

<svelte:head><title>{shown?.label} · {status.name} · Lifeboat</title></svelte:head>

<div class="heading">
  <a class="back" href={ROUTES.overview} aria-label="All mirrors"><ArrowLeft size={20} /></a>
  <h1 tabindex="-1" {@attach takeFocus}><Name text={status.name} /></h1>
  <div class="state" aria-live="polite">
    {#if concern}
      <a class="verdict" data-tone={concern.tone} href={ROUTES.overview}>
        <TriangleAlert size={17} aria-hidden="true" />{concern.title}
      </a>
    {/if}
    <p class="verdict" aria-live="off" data-tone={look.tone}>
      <look.shape size={17} />
      {look.label}{age === null ? '' : `, ${formatDuration(age + client.secondsSinceRead)} old`}
    </p>
  </div>
</div>

<nav aria-label="This mirror">
  {#each offered as { name, label } (name)}
    <a href={mirrorRoute(status.name, name)} aria-current={name === tab ? 'page' : undefined}>{label}</a>
  {/each}
</nav>

{#if status.verdict === 'unavailable' && !shown?.worksAway}
  <Away reason={status.reason} />
{:else if shown}
  {const Screen = $derived(SCREENS[shown.name])}
  <Screen {status} {jobs} />
{/if}

<style>
  .heading {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 12px;
  }

  .back {
    display: grid;
    padding: 7px;
    margin-left: -7px;
    border-radius: var(--radius-small);
    color: var(--muted);
  }

  .state {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
    margin-left: auto;
  }

  .verdict {
    display: flex;
    align-items: center;
    gap: 7px;
    padding: 5px 12px 5px 10px;
    border-radius: 999px;
    background: var(--wash);
    color: var(--tone);
    font-weight: 600;
  }

  nav {
    display: flex;
    flex-wrap: wrap;
    gap: 0 24px;
    border-bottom: 1px solid var(--line);
  }

  nav a {
    padding-block: 8px 10px;
    margin-bottom: -1px;
    border-bottom: 3px solid transparent;
    color: var(--muted);
    font-weight: 560;
    text-decoration: none;
  }

  nav a:hover,
  nav a[aria-current] {
    color: var(--ink);
  }

  nav a[aria-current] {
    border-color: var(--brand);
  }
</style>
