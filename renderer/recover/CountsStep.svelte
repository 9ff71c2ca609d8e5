<script lang="ts">
  import { formatCount, plural } from '#shared/format.ts';
  import { moment } from '../files/wording.ts';
  import FigureRow from '../ui/FigureRow.svelte';
  import Name from '../ui/Name.svelte';
  import { type Guide, toCheck } from './guide.ts';
  import Listed from './Listed.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const plan = $derived(guide.recovery.plan);
</script>

{#if plan}
  {const { agree, restore, keep, review } = $derived(plan.counts)}
  {const toReview = $derived({
    action: `Review ${plural(review, 'file')}`,
    effect: 'you see both versions of each, and choose. Choosing changes nothing yet, and can be taken back.',
    onsubmit: () => guide.answer({ step: 'review' }),
  })}
  <Step
    {guide}
    title={review > 0
      ? `${plural(review, 'file')} ${review === 1 ? 'needs' : 'need'} a person`
      : 'No file needs a person'}
    back="base"
    {...review > 0 ? toReview : toCheck(guide)}
  >
    <p>
      Your copy of {moment(plan.takenAt)} was compared with <code><Name text={plan.source} /></code>
      {#if plan.base}and the base <code><Name text={plan.base} /></code>{:else}with no base{/if}. Comparing
      changed nothing.
    </p>
    <FigureRow
      figures={[
        ['Already right', formatCount(agree), 'the same in both'],
        ['To restore', formatCount(restore), 'lost, damaged or old'],
        ['New work', formatCount(keep), 'kept as it is'],
        ['To review', formatCount(review), 'yours to decide'],
      ]}
    />
    <Listed
      paths={plan.unread}
      noun="path"
      title="that the server would not show"
      message="These have no verdict, and are left alone."
    />
  </Step>
{/if}
