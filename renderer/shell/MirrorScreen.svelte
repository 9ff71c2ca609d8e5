<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import { formatDuration } from '#shared/format.ts';
  import { VERDICT_LOOKS } from '../mirror/verdicts.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { takeFocus } from '../ui/focus.ts';
  import Name from '../ui/Name.svelte';
  import { mirrorRoute, ROUTES } from './routes.ts';
  import { type TabProps, TABS } from './tabs.ts';

  const { status, jobs, tab }: TabProps & { tab: string } = $props();
  const client = useClient();
  const look = $derived(VERDICT_LOOKS[client.outage ? 'unknown' : status.verdict]);
  const age = $derived(status.ageSeconds);
  const shown = $derived(TABS.find(({ name }) => name === tab));
  const offered = $derived(TABS.filter((each) => each === shown || (each.offered?.(status) ?? true)));
</script>

<svelte:head><title>{shown?.label} · {status.name} · Lifeboat</title></svelte:head>

<div class="heading">
  <a class="back" href={ROUTES.overview} aria-label="All mirrors"><ArrowLeft size={20} /></a>
  <h1 tabindex="-1" {@attach takeFocus}><Name text={status.name} /></h1>
  <p class="verdict" data-tone={look.tone}>
    <look.shape size={17} />
    {look.label}{age === null ? '' : `, ${formatDuration(age + client.secondsSinceRead)} old`}
  </p>
</div>

<nav aria-label="This mirror">
  {#each offered as { name, label } (name)}
    <a href={mirrorRoute(status.name, name)} aria-current={name === tab ? 'page' : undefined}>{label}</a>
  {/each}
</nav>

{#if shown}<shown.screen {status} {jobs} />{/if}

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

  .verdict {
    display: flex;
    align-items: center;
    gap: 7px;
    padding: 5px 12px 5px 10px;
    margin-left: auto;
    border-radius: 999px;
    background: var(--wash);
    color: var(--tone);
    font-weight: 600;
  }

  nav {
    display: flex;
    gap: 24px;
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
