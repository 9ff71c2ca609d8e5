<script lang="ts">
  import CornerLeftUp from '@lucide/svelte/icons/corner-left-up';
  import Folder from '@lucide/svelte/icons/folder';
  import FolderSymlink from '@lucide/svelte/icons/folder-symlink';
  import type { ServerFolder } from '#shared/api/setup.ts';
  import { plural } from '#shared/format.ts';
  import Name from '../ui/Name.svelte';

  const { folder, onopen }: { folder: ServerFolder | null; onopen: (path: string) => Promise<unknown> } =
    $props();
  let list: HTMLElement;

  async function open(name: string): Promise<void> {
    const base = folder?.path.replace(/\/$/, '') ?? '';
    await onopen(name === '..' ? base.replace(/[^/]*$/, '') : `${base}/${name}`);
    // The button that was pressed has gone with its folder.
    list?.scrollTo(0, 0);
    list?.focus();
  }
</script>

<div class="list" role="group" aria-label="Folders here" tabindex="-1" bind:this={list}>
  {#if folder}
    {#if folder.path !== '/'}
      <button type="button" onclick={() => open('..')}><CornerLeftUp size={17} />Up one folder</button>
    {/if}
    {#each folder.children as { name, isLink }, index (index)}
      {const Icon = $derived(isLink ? FolderSymlink : Folder)}
      <button type="button" onclick={() => open(name)}>
        <Icon size={17} /><Name text={name} />{#if isLink}<span class="muted">link</span>{/if}
      </button>
    {/each}
    <p class="muted">
      {plural(folder.childCount, 'folder')} and {plural(folder.fileCount, 'file')} here.
      {#if folder.childCount > folder.children.length}Type the path of one that is not listed.{/if}
    </p>
  {/if}
</div>

<style>
  .list {
    height: 290px;
    padding: 6px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius-small);
  }

  button {
    display: flex;
    align-items: center;
    gap: 10px;
    width: 100%;
    padding: 6px 10px;
    border: 0;
    border-radius: 6px;
    outline-offset: -2px;
    background: none;
    text-align: start;
    cursor: pointer;
  }

  button:hover {
    background: var(--sunken);
  }

  button :global(svg) {
    color: var(--sea);
  }

  p {
    padding: 8px 10px;
    font-size: 13px;
  }
</style>
