<!-- @component One version by itself: its text, its picture, or why it has neither. -->
<script lang="ts">
  import type { Side } from '#shared/api/review.ts';
  import Lines from '../../contents/Lines.svelte';
  import Picture from '../../contents/Picture.svelte';
  import Button from '../../ui/Button.svelte';
  import Name from '../../ui/Name.svelte';
  import type { Viewer } from './viewer.svelte.ts';
  import { sideWords } from './wording.ts';

  const { title, side, size, viewer }: { title: string; side: Side; size: number; viewer: Viewer } = $props();
  const isTrouble = $derived(
    ['zeros', 'changed', 'unreadable', 'failed'].includes(side.kind) ||
      (side.kind === 'none' && side.cause === 'no-sound-copy'),
  );
</script>

<div class="side" role="group" aria-label="{title}’s content">
  <h4>{title}</h4>
  {#if side.kind === 'text'}
    <Lines lines={side.lines} />
    {#if side.cut}<p class="muted">This is cut short.</p>{/if}
  {:else if side.kind === 'picture'}
    <Picture picture={side} label={title} />
  {:else}
    <div class="words" data-tone={isTrouble ? 'warning' : 'neutral'}>
      <p><Name text={sideWords(side, size, viewer.receivedBytes)} /></p>
      {#if side.kind === 'failed'}<Button onclick={() => viewer.retry()}>Try again</Button>{/if}
    </div>
  {/if}
</div>

<style>
  .side {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
  }

  .side :global(canvas) {
    width: 100%;
  }

  h4 {
    font-size: 13px;
    font-weight: 600;
  }

  .words {
    display: grid;
    place-content: center;
    justify-items: center;
    gap: 10px;
    min-height: 120px;
    padding: 14px;
    border-radius: var(--radius-small);
    background: var(--wash);
    text-align: center;
  }
</style>
