<!-- @component The chosen file or folder: its versions beside the browser, and its preview beneath. -->
<script lang="ts">
  import ArchiveRestore from '@lucide/svelte/icons/archive-restore';
  import Copy from '@lucide/svelte/icons/copy';
  import type { Snippet } from 'svelte';
  import ShowInFolder from '../contents/ShowInFolder.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Name from '../ui/Name.svelte';
  import { nameOf, type Place } from '../ui/paths.ts';
  import { Query } from '../ui/query.svelte.ts';
  import BringBack, { type Order } from './BringBack.svelte';
  import { versionIn } from './version-in.ts';
  import VersionPreview from './VersionPreview.svelte';
  import Versions from './Versions.svelte';

  interface Props {
    name: string;
    snapshot: string;
    revision: string;
    item: Place;
    children: Snippet;
  }

  const { name, snapshot, revision, item, children }: Props = $props();
  const client = useClient();
  // The answer carries its place, so that one file's versions never stand under another's name.
  const query = new Query(async () => {
    const place = (void revision, item);
    const result = await client.call('listVersions', { name, key: place.key });
    return result.ok ? { ok: true as const, value: { place, versions: result.value } } : result;
  });
  const place = $derived(query.value?.place ?? item);
  const versions = $derived(query.value?.versions ?? []);
  const subject = $derived(`${snapshot} ${place.key}`);
  let picked = $state.raw<{ subject: string; snapshot: string }>();
  const at = $derived(picked?.subject === subject ? picked.snapshot : snapshot);
  const version = $derived(versionIn(versions, at));
  const exists = $derived(version !== undefined && version.kind !== 'deleted');
  let order = $state.raw<Order>();

  function begin(call: Order['call']): void {
    if (version)
      order = { call, name, snapshot: at, takenAt: version.takenAt, key: place.key, path: place.path };
  }
</script>

<div class="panel">
  {@render children()}
  <section class="details" aria-label="Details">
    <h2><Name text={nameOf(place.path) || name} /></h2>
    {#if query.failure}<p role="alert"><Name text={query.failure.message} /></p>{/if}
    <Versions {versions} chosen={version} onchoose={(id) => (picked = { subject, snapshot: id })} />
    <div class="actions">
      <Button primary icon={ArchiveRestore} disabled={!exists} onclick={() => begin('restorePath')}>
        Restore…
      </Button>
      <Button icon={Copy} disabled={!exists} onclick={() => begin('takeCopy')}>Take a copy…</Button>
      {#if exists && version === versions[0]}
        {#key place.key}<ShowInFolder input={{ what: 'current', name, key: place.key }} />{/key}
      {/if}
    </div>
  </section>
  {#if version?.kind === 'file' || version?.kind === 'link'}
    <VersionPreview {name} key={place.key} {version} {versions} />
  {/if}
</div>

{#if order}<BringBack {order} onclose={() => (order = undefined)} />{/if}

<style>
  .panel {
    display: grid;
    grid-template: 372px / minmax(0, 1fr) 320px;
    overflow: hidden;
  }

  .details {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 14px 16px 16px;
    overflow-y: auto;
    border-left: 1px solid var(--line);
  }

  h2 {
    font-size: 16px;
  }

  .actions > :global(button) {
    flex: 1 0 auto;
  }

  @media (width < 700px) {
    .panel {
      grid-template: 320px auto / minmax(0, 1fr);
    }

    .details {
      max-height: 372px;
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
