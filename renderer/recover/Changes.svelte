<!-- @component What applying a plan will do, or did. -->
<script lang="ts">
  import type { ApplyOutcome } from '#shared/api/recover.ts';
  import { formatCount, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import FigureRow from '../ui/FigureRow.svelte';
  import Listed from './Listed.svelte';

  const { outcome }: { outcome: ApplyOutcome } = $props();
  const { dryRun, undecided, alreadyDone } = $derived(outcome);
</script>

<FigureRow
  figures={[
    [
      dryRun ? 'To put back' : 'Put back',
      formatCount(outcome.restored),
      dryRun ? 'missing now' : 'were missing',
    ],
    [
      dryRun ? 'To replace' : 'Replaced',
      formatCount(outcome.overwritten + outcome.merged),
      outcome.merged > 0 ? `${formatCount(outcome.merged)} by a merge` : 'saved first',
    ],
    [dryRun ? 'To remove' : 'Removed', formatCount(outcome.removed), 'saved first'],
    ['Kept', formatCount(outcome.kept), 'the server’s version'],
  ]}
/>
{#if alreadyDone > 0}<p class="muted">
    Done already, by an earlier run or by hand: {plural(alreadyDone, 'file')}.
  </p>{/if}
<Listed
  paths={outcome.failed}
  tone="danger"
  title={dryRun ? 'that cannot be done' : 'that could not be done'}
/>
<Listed
  paths={outcome.skipped}
  title="left alone"
  message="Someone’s work may be in them. Compare again to see them as they are now."
/>
<Listed
  paths={outcome.unread}
  noun="path"
  title="that the server would not show"
  message="These were not compared."
/>
{#if undecided > 0}
  <Callout
    tone="warning"
    title="{plural(undecided, 'file')} still undecided"
    message="Lifeboat leaves these as they are until someone decides."
  />
{/if}
