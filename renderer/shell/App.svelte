<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Backend } from '#shared/backend.ts';
  import AddMirror from '../add/AddMirror.svelte';
  import OpenMirror from '../add/OpenMirror.svelte';
  import Unattended from '../alerts/Unattended.svelte';
  import Overview from '../overview/Overview.svelte';
  import Questions from '../questions/Questions.svelte';
  import { Client, provideClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Welcome from '../welcome/Welcome.svelte';
  import MirrorScreen from './MirrorScreen.svelte';
  import { parseMirrorRoute, ROUTES } from './routes.ts';

  const { backend }: { backend: Backend } = $props();
  const client = provideClient(new Client(untrack(() => backend)));
  let route = $state(location.hash);
  const wanted = $derived(parseMirrorRoute(route));
  const mirror = $derived(client.overview?.mirrors.find(({ name }) => name === wanted?.name));

  onMount(() => client.follow());
</script>

<svelte:window onhashchange={() => (route = location.hash)} />

<header>
  <a href={ROUTES.overview}><img src="icon.svg" alt="" width="28" height="28" />Lifeboat</a>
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
  {#if route === ROUTES.add}
    <AddMirror />
  {:else if route === ROUTES.open}
    <OpenMirror />
  {:else if wanted && mirror}
    {const jobs = $derived(client.overview?.jobs.filter((job) => job.mirror === mirror.name) ?? [])}
    {#key mirror.name}<MirrorScreen status={mirror} {jobs} tab={wanted.tab} />{/key}
  {:else if client.overview?.mirrors.length}
    <Overview overview={client.overview} />
  {:else if client.overview}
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
    padding-block: 20px;
  }

  a {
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
</style>
