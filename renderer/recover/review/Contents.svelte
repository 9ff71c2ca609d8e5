<!-- @component The two versions of a row, compared as well as their kinds allow. The way of looking outlasts the row. -->
<script lang="ts">
  import type { ReviewRow } from '#shared/api/review.ts';
  import { forWindow } from '../../service/advice.ts';
  import Button from '../../ui/Button.svelte';
  import Name from '../../ui/Name.svelte';
  import Overlay from './Overlay.svelte';
  import SideView from './SideView.svelte';
  import SplitDiff from './SplitDiff.svelte';
  import Tabs from './Tabs.svelte';
  import type { Viewer } from './viewer.svelte.ts';
  import { CHOICES } from './wording.ts';

  const TEXT_VIEWS = ['Differences', 'Proposed merge'] as const;
  const PICTURE_VIEWS = ['Side by side', 'Swipe', 'Difference'] as const;
  const NOTES = {
    equal: 'The text is the same in both. They differ only in line endings or encoding.',
    impossible: 'They differ too much to compare line by line, so each is shown alone.',
  };
  const { row, viewer }: { row: ReviewRow; viewer: Viewer } = $props();
  const answer = $derived(viewer.of(row.number));
  const onunfold = (): void => viewer.unfold();
  let textView = $state<(typeof TEXT_VIEWS)[number]>('Differences');
  let pictureView = $state<(typeof PICTURE_VIEWS)[number]>('Side by side');
</script>

{#if answer?.ok}
  {const { mirror, server, changes, merge } = $derived(answer.value)}
  {#if merge}
    <Tabs views={TEXT_VIEWS} bind:view={textView} />
  {:else if mirror.kind === 'picture' && server.kind === 'picture'}
    <Tabs views={PICTURE_VIEWS} bind:view={pictureView} />
  {/if}
  {#if merge && textView === 'Proposed merge'}
    {#if merge.changes.comparison === 'shown'}
      <SplitDiff changes={merge.changes} titles={[CHOICES[merge.from], 'Merged']} {onunfold} />
    {:else}
      <SideView title="Merged" side={merge.changes} size={0} {viewer} />
    {/if}
  {:else if changes?.comparison === 'shown'}
    <SplitDiff {changes} titles={['Mirror', 'Server']} {onunfold} />
  {:else if mirror.kind === 'picture' && server.kind === 'picture' && pictureView !== 'Side by side'}
    <Overlay {mirror} {server} swipes={pictureView === 'Swipe'} />
  {:else}
    {#if changes}<p class="muted">{NOTES[changes.comparison === 'equal' ? 'equal' : 'impossible']}</p>{/if}
    <div class="sides">
      <SideView title="Mirror" side={mirror} size={row.mirror?.size ?? 0} {viewer} />
      <SideView title="Server" side={server} size={row.server?.size ?? 0} {viewer} />
    </div>
  {/if}
{:else if answer}
  <p role="alert"><Name text={forWindow(answer.failure.message)} /></p>
  <div><Button onclick={() => viewer.retry()}>Try again</Button></div>
{/if}

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    align-items: start;
    gap: 12px;
  }
</style>
