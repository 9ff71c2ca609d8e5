<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Backend } from '#shared/backend.ts';
  import AddMirror from '../add/AddMirror.svelte';
  import OpenMirror from '../add/OpenMirror.svelte';
  import Unattended from '../alerts/Unattended.svelte';
  import Computer from '../computer/Computer.svelte';
  import NoOtherMirrors from '../computer/NoOtherMirrors.svelte';
  import PolicyNotes from '../computer/PolicyNotes.svelte';
  import RetiredMirrors from '../computer/RetiredMirrors.svelte';
  import Fleet from '../fleet/Fleet.svelte';
  import { Reading } from '../fleet/reading.svelte.ts';
  import { parseMirrorRoute, ROUTES } from '../navigation/routes.ts';
  import Overview from '../overview/Overview.svelte';
  import Questions from '../questions/Questions.svelte';
  import { Client, provideClient } from '../service/client.svelte.ts';
  import RetirementNotes from '../settings/RetirementNotes.svelte';
  import { provideRetirements, Retirements } from '../settings/retiring.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Welcome from '../welcome/Welcome.svelte';
  import MirrorScreen from './MirrorScreen.svelte';

  const ELSEWHERE: string[] = [ROUTES.fleet, ROUTES.computer];
  const { backend }: { backend: Backend } = $props();
  const client = provideClient(new Client(untrack(() => backend)));
  const reading = new Reading(client);
  const policy = $derived(client.overview?.policy);
  let route = $state(location.hash);
  const wanted = $derived(parseMirrorRoute(route));
  const mirror = $derived(client.overview?.mirrors.find(({ name }) => name === wanted?.name));

  provideRetirements(new Retirements(client));
  onMount(() => client.follow());
</script>

<svelte:window onhashchange={() => (route = location.hash)} />

<header>
  <a class="brand" href={ROUTES.overview}><img src="icon.svg" alt="" width="28" height="28" />Lifeboat</a>
  <nav aria-label="Lifeboat">
    <a href={ROUTES.overview} aria-current={ELSEWHERE.includes(route) ? undefined : 'true'}>Mirrors</a>
    <a href={ROUTES.fleet} aria-current={route === ROUTES.fleet ? 'page' : undefined}>Fleet</a>
    <a href={ROUTES.computer} aria-current={route === ROUTES.computer ? 'page' : undefined}>This computer</a>
  </nav>
</header>

<main>
  {#if client.outage}
    <div class="outage">
      <Callout
        tone="danger"
        title="Lifeboat cannot tell how your mirrors are"
        message={client.outage.message}
        urgent
      />
    </div>
  {/if}
  <RetirementNotes />
  {#if route === ROUTES.add && policy?.allowOtherMirrors === false}
    <h1>Add a mirror</h1>
    <NoOtherMirrors file={policy.file} />
  {:else if route === ROUTES.add}
    <AddMirror />
  {:else if route === ROUTES.fleet}
    {#if client.overview}<Fleet {reading} />{/if}
  {:else if route === ROUTES.computer}
    {#if client.overview}<Computer overview={client.overview} />{/if}
  {:else if route === ROUTES.open}
    <OpenMirror />
  {:else if wanted && mirror}
    {const jobs = $derived(client.overview?.jobs.filter((job) => job.mirror === mirror.name) ?? [])}
    {#key mirror.name}<MirrorScreen status={mirror} {jobs} tab={wanted.tab} />{/key}
  {:else if client.overview?.mirrors.length}
    <Overview overview={client.overview} />
  {:else if client.overview}
    <PolicyNotes />
    <RetiredMirrors />
    <Welcome />
  {/if}
</main>

<Questions />

<Unattended {backend} shown={['', ROUTES.overview].includes(route) && !!client.overview?.mirrors.length} />

<style>
  header,
  main {
    max-width: var(--column);
    margin-inline: auto;
    padding-inline: 28px;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding-block: 20px;
  }

  nav {
    display: flex;
    gap: 2px;
  }

  nav a {
    padding: 3px 12px;
    border-radius: 999px;
    color: var(--muted);
    font-weight: 560;
    text-decoration: none;
  }

  nav a:hover {
    color: var(--ink);
  }

  nav a[aria-current] {
    background: var(--line);
    color: var(--ink);
  }

  .brand {
    display: flex;
    align-items: center;
    gap: 10px;
    width: fit-content;
    border-radius: 7px;
    color: inherit;
    font-size: 17px;
    font-weight: 660;
    letter-spacing: -0.02em;
    text-decoration: none;
  }

  main {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 18px;
    padding-bottom: 40px;
  }

  .outage {
    position: sticky;
    top: 8px;
    z-index: 1;
    border-radius: var(--radius-small);
    box-shadow: var(--shadow);
  }

  @media (width < 700px) {
    header,
    main {
      padding-inline: 14px;
    }

    header {
      flex-wrap: wrap;
      gap: 10px;
    }
  }
</style>
