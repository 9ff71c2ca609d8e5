<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { ReviewRow } from '#shared/api/review.ts';
  import { PAGE_ROWS } from '#shared/pages.ts';
  import { useClient } from '../../service/client.svelte.ts';
  import { Pages } from '../../ui/pages.svelte.ts';
  import BulkDialog from './BulkDialog.svelte';
  import Choices from './Choices.svelte';
  import Detail from './Detail.svelte';
  import Filters from './Filters.svelte';
  import { isFor, pressKey } from './keys.ts';
  import Progress from './Progress.svelte';
  import { Queue } from './queue.svelte.ts';
  import Rows from './Rows.svelte';
  import Trouble from './Trouble.svelte';

  interface Props {
    name: string;
    plan: string;
    onprogress: (progress: { undecided: number; unsaved: number }) => void;
  }

  const { name, plan, onprogress }: Props = $props();
  const client = useClient();
  const queue = untrack(() => new Queue(client, { name, plan }));
  let filters = $state<Filters>();
  let rows = $state<Rows>();
  let box: HTMLElement;

  const pages = new Pages<ReviewRow>(async (offset) => {
    const all = queue.listing.numbers;
    const numbers = all.slice(offset, offset + PAGE_ROWS);
    const read = await client.call('readReviewRows', { ...queue.plan, numbers });
    return read.ok ? { ok: true, value: { rows: read.value, total: all.length, cut: false } } : read;
  });

  /** The pages of the last list stay until the new ones come, and must not pass for them. */
  function rowAt(index: number): ReviewRow | undefined {
    const row = pages.row(index);
    return row?.number === queue.listing.numbers[index] ? row : undefined;
  }

  const row = $derived(rowAt(queue.chosen));
  const undecided = $derived(queue.standing?.undecided);
  $effect(() => {
    const unsaved = queue.outbox.steps.length;
    if (undecided !== undefined) untrack(() => onprogress({ undecided, unsaved }));
  });
  // Nothing is decided out of sight.
  $effect(() => {
    if (queue.chosen >= 0) box.scrollIntoView({ block: 'nearest' });
  });
  onMount(() => {
    queue.open();
    return () => void queue.leave();
  });
</script>

<svelte:window
  onkeydowncapture={(event) =>
    queue.standing && isFor(box, event) && pressKey(event, queue, () => filters?.search())}
  onbeforeunload={(event) => queue.outbox.steps.length > 0 && event.preventDefault()}
/>

<section bind:this={box} class="panel review" aria-label="Review queue">
  <Progress {queue} />
  <Filters bind:this={filters} {queue} ondone={() => rows?.focus()} />
  <div class="panes">
    <Rows bind:this={rows} {queue} {rowAt} />
    <Detail {queue} {row} />
  </div>
  <Trouble {queue} failure={queue.failure ?? pages.failure} />
  <Choices {queue} {row} {rowAt} />
</section>

{#if queue.bulk}<BulkDialog {queue} scope={queue.bulk} />{/if}

<style>
  /* Two texts side by side need more than the usual column. */
  :global(:root:has(.review)) {
    --column: 1560px;
  }

  section {
    display: flex;
    flex-direction: column;
    height: max(600px, 100vh - 20px);
    scroll-margin: 10px;
  }

  .panes {
    display: grid;
    grid-template: minmax(0, 1fr) / clamp(220px, 26%, 380px) minmax(0, 1fr);
    flex: 1;
    min-height: 0;
    border-top: 1px solid var(--line);
  }

  @media (width < 700px) {
    section {
      height: auto;
    }

    .panes {
      grid-template: 150px 460px / minmax(0, 1fr);
    }
  }
</style>
