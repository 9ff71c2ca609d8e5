<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import Minus from '@lucide/svelte/icons/minus';
  import Pencil from '@lucide/svelte/icons/pencil';
  import Plus from '@lucide/svelte/icons/plus';
  import { untrack } from 'svelte';
  import type { ChangeRow } from '#shared/api/activity.ts';
  import { CHANGE_KINDS, type ChangeKind } from '#shared/reports.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import { jumpToFile } from '../navigation/jump.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { Pages } from '../ui/pages.svelte.ts';
  import RowPath from '../ui/RowPath.svelte';
  import VirtualList from '../ui/VirtualList.svelte';

  const LOOKS = {
    added: { shape: Plus, tone: 'good', label: 'Added' },
    changed: { shape: Pencil, tone: 'warning', label: 'Changed' },
    moved: { shape: ArrowRight, tone: 'neutral', label: 'Moved' },
    removed: { shape: Minus, tone: 'danger', label: 'Removed' },
  };
  const { name, snapshot }: { name: string; snapshot: string } = $props();
  const client = useClient();
  const at = $derived(snapshot);
  let only = $state<ChangeKind | ''>('');
  let list = $state<ReturnType<typeof VirtualList<ChangeRow>>>();
  let chosen = $state(-1);
  const pages = new Pages<ChangeRow, { widened: boolean }>((offset) =>
    client.call('listRunChanges', { name, snapshot: at, only: only || undefined, offset }),
  );
  const row = $derived(pages.row(chosen));

  $effect(() => {
    void [at, only];
    untrack(() => list?.reset());
  });
</script>

{#if pages.failure}
  <p class="muted" role="status">{pages.failure.message}</p>
{:else}
  <div class="tools">
    <select class="control" aria-label="Kind of change" bind:value={only}>
      <option value="">All changes</option>
      {#each CHANGE_KINDS as kind (kind)}<option value={kind}>{LOOKS[kind].label}</option>{/each}
    </select>
    <span class="muted" role="status">
      {#if pages.first}{pages.first.cut ? 'The first ' : ''}{plural(pages.total, 'path')}{/if}
    </span>
    <Button disabled={!row} onclick={() => row && jumpToFile(name, row)}>Open in Files</Button>
  </div>
  {#if pages.first?.widened}
    <p class="muted">History was thinned before this run, so earlier runs’ changes are listed too.</p>
  {/if}
  <div class="rows" aria-busy={pages.loading}>
    <VirtualList
      bind:this={list}
      bind:chosen
      label="Changed paths"
      {pages}
      onopen={(opened) => jumpToFile(name, opened)}
    >
      {#snippet children({ change, path, from, size }: ChangeRow)}
        {const look = $derived(LOOKS[change])}
        <span class="change" data-tone={look.tone}>
          <look.shape size={13} aria-hidden="true" />{look.label}
        </span>
        <RowPath {path} note={from && `from ${from}`} />
        {#if size !== null}<span class="muted">{formatBytes(size)}</span>{/if}
      {/snippet}
    </VirtualList>
  </div>
{/if}

<style>
  .tools {
    display: grid;
    grid-template-columns: auto 1fr auto;
    align-items: center;
    gap: 12px;
  }

  .tools,
  p {
    padding: 0 16px 12px;
  }

  .rows {
    flex: 1;
    min-height: 0;
    border-top: 1px solid var(--line);
  }

  .change {
    display: flex;
    flex: 0 0 78px;
    align-items: center;
    gap: 5px;
    color: var(--tone);
    font-size: 12.5px;
    font-weight: 560;
  }
</style>
