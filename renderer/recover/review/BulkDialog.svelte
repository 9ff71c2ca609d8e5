<!-- @component One decision for many rows. It has no keys of its own, so that a slip of the hand cannot answer it. -->
<script lang="ts">
  import { FACETS, type ReviewFilter } from '#shared/api/review.ts';
  import { formatCount, plural } from '#shared/format.ts';
  import type { Decision } from '#shared/reconcile.ts';
  import Button from '../../ui/Button.svelte';
  import Callout from '../../ui/Callout.svelte';
  import Modal from '../../ui/Modal.svelte';
  import Name from '../../ui/Name.svelte';
  import { Query } from '../../ui/query.svelte.ts';
  import type { Queue } from './queue.svelte.ts';
  import { bulkEffect, FACET_NAMES, valueName } from './wording.ts';

  const { queue, scope }: { queue: Queue; scope: ReviewFilter } = $props();
  // Earlier decisions are overruled only if the list was narrowed to them.
  const filter = $derived({ ...scope, state: scope.state ?? 'open' });
  const query = new Query(() => queue.client.call('countReview', { ...queue.plan, filter }));
  const terms = $derived([
    `In ${filter.folder ? `${filter.folder} and below` : 'every folder'}`,
    ...FACETS.flatMap((facet) => {
      const value = filter[facet];
      return facet === 'folder' || value === undefined
        ? []
        : `${FACET_NAMES[facet]}: ${valueName(facet, value)}`;
    }),
    ...(filter.words?.trim() ? [`Words: ${filter.words}`] : []),
  ]);
  const close = (): void => (queue.bulk = undefined);
  const decide = (decision: Decision) => (): void =>
    queue.decideBulk(filter, decision, query.value?.total ?? 0);
</script>

<Modal title="Decide {query.value ? plural(query.value.total, 'row') : 'many rows'} at once" onclose={close}>
  <p><Name text={terms.join(' · ')} /></p>
  {#if query.failure}
    <Callout tone="danger" title="They could not be counted" message={query.failure.message} urgent />
  {:else if query.value?.total}
    {const { total, removing, mergeable } = $derived(query.value)}
    <div class="choices">
      <Button onclick={decide('mirror')}>Mirror for {formatCount(total)}</Button>
      <p data-tone={removing > 0 ? 'danger' : undefined}>
        {bulkEffect(query.value)}
      </p>
      <Button onclick={decide('server')}>Server for {formatCount(total)}</Button>
      <p>Leaves the server as it is. What it lacks stays missing.</p>
      {#if mergeable > 0}
        <Button onclick={decide('merged')}>Merged for {formatCount(mergeable)}</Button>
        <p>Only where a merge is proposed.</p>
      {/if}
    </div>
  {/if}
  <p class="muted">One Undo takes it all back. Nothing on the server changes until you apply the plan.</p>
  <div><Button onclick={close}>Cancel</Button></div>
</Modal>

<style>
  .choices {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    gap: 10px 14px;
  }

  [data-tone] {
    color: var(--tone);
    font-weight: 600;
  }
</style>
