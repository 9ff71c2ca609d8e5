<script lang="ts">
  import File from '@lucide/svelte/icons/file';
  import Folder from '@lucide/svelte/icons/folder';
  import Link from '@lucide/svelte/icons/link';
  import { untrack } from 'svelte';
  import type { FileRow } from '#shared/api/files.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Name from '../ui/Name.svelte';
  import { Pages } from '../ui/pages.svelte.ts';
  import { above, type Place, TOP } from '../ui/paths.ts';
  import RowPath from '../ui/RowPath.svelte';
  import VirtualList from '../ui/VirtualList.svelte';
  import Details from './Details.svelte';
  import Trail from './Trail.svelte';

  interface Props {
    name: string;
    snapshot: string;
    revision: string;
    search: string;
    /** The file to begin at. */
    jump: Place | undefined;
  }

  const ICONS = { file: File, folder: Folder, link: Link };
  const TYPING_MILLISECONDS = 200;
  const STEPPING_MILLISECONDS = 50;
  let { name, snapshot, revision, search = $bindable(), jump }: Props = $props();
  const client = useClient();
  let folder = $state.raw(untrack(() => (jump ? above(jump) : TOP)));
  let item = $state.raw(untrack(() => jump ?? TOP));
  let words = $state('');
  let list = $state<ReturnType<typeof VirtualList<FileRow>>>();
  let chosen = $state(-1);
  const at = $derived(snapshot);
  const pages = new Pages((offset) =>
    client.call('listFiles', { name, snapshot: at, key: folder.key, search: words, offset }),
  );

  $effect(() => {
    const typed = search.trim();
    if (typed === words) return;
    const timer = setTimeout(() => ((words = typed), list?.reset()), TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  // A new listing keeps the chosen file, wherever that now is.
  $effect(() => {
    const rows = pages.first?.rows ?? [];
    untrack(() => list?.choose(rows.findIndex(({ key }) => key === item.key)));
  });
  $effect(() => {
    const row = chosen >= 0 ? pages.row(chosen) : undefined;
    if (!row) return;
    // A held arrow key must not have every file on the way read and previewed.
    const timer = setTimeout(() => (item = row), STEPPING_MILLISECONDS);
    return () => clearTimeout(timer);
  });

  function enter(place: Place, choice = place): void {
    folder = place;
    item = choice;
    search = words = '';
    list?.reset(true);
  }
</script>

<Details {name} {snapshot} {revision} {item}>
  <section class="browser" aria-label="Browser">
    <header>
      {#if words}<h2>Search results</h2>{:else}<Trail {name} {folder} onenter={enter} />{/if}
      <span class="muted" role="status">
        {#if pages.first}{pages.first.cut ? 'The first ' : ''}{plural(pages.total, 'item')}{/if}
      </span>
    </header>
    <div class="rows" aria-busy={pages.loading}>
      <VirtualList
        bind:this={list}
        bind:chosen
        label="Files"
        {pages}
        onopen={(row) => (row.kind === 'folder' ? enter(row) : words && enter(above(row), row))}
        onback={() => (words ? enter(folder) : enter(above(folder), folder))}
      >
        {#snippet children(row: FileRow)}
          {const Icon = $derived(ICONS[row.kind])}
          <Icon size={17} class={row.kind} role="img" aria-label={row.kind} />
          <RowPath path={row.path} note={words ? undefined : ''} />
          {#if row.size !== null}<span class="muted">{formatBytes(row.size)}</span>{/if}
        {/snippet}
      </VirtualList>
      {#if pages.failure}
        <p class="muted" role="alert"><Name text={pages.failure.message} /></p>
      {:else if pages.first?.total === 0}
        <p class="muted">{words ? 'No name in this snapshot matches.' : 'This folder is empty.'}</p>
      {/if}
    </div>
  </section>
</Details>

<style>
  .browser {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 16px;
    min-height: 46px;
    padding: 6px 16px;
    border-bottom: 1px solid var(--line);
  }

  header span {
    flex: none;
  }

  h2 {
    font-size: 14px;
  }

  .rows {
    position: relative;
  }

  .rows :global(svg) {
    color: var(--muted);
  }

  .rows :global(svg.folder) {
    color: var(--sea);
    fill: color-mix(in srgb, var(--sea) 22%, transparent);
  }

  p {
    position: absolute;
    inset: 40% 24px auto;
    background: var(--surface);
    text-align: center;
  }
</style>
