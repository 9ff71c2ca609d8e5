<script lang="ts">
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import { formatCount, plural } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Choice from '../ui/Choice.svelte';
  import FigureRow from '../ui/FigureRow.svelte';
  import Name from '../ui/Name.svelte';
  import Panel from '../ui/Panel.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import { moment } from '../ui/time.ts';
  import { type Guide, toCheck } from './guide.ts';
  import Listed from './Listed.svelte';
  import { TO_REVIEW } from './review/queue.svelte.ts';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const client = useClient();
  const name = $derived(guide.name);
  const plan = $derived(guide.recovery.plan);
  const id = $derived(plan?.plan);
  const open = new Query(() =>
    id ? client.call('countReview', { name, plan: id, filter: TO_REVIEW }) : undefined,
  );
  const decided = $derived(plan && open.value ? plan.counts.review - open.value.total : 0);
</script>

{#if plan}
  {const { agree, restore, keep, review } = $derived(plan.counts)}
  {const toReview = $derived({
    action: `Review ${plural(review, 'file')}`,
    effect:
      'you see each as it is in your copy (“Mirror”) and on the server, and choose. Choosing changes nothing yet, and can be taken back.',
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
    {#if decided > 0}
      <Callout
        tone="neutral"
        title="{plural(decided, 'earlier decision')} still {decided === 1 ? 'stands' : 'stand'}"
        message="If any was a mistake, change it in the review, or it will be carried out."
      />
    {/if}
    <Listed
      paths={plan.unread}
      noun="path"
      title="that the server would not show"
      message="These have no verdict, and are left alone."
    />
  </Step>
  {#if review === 0 && restore + keep > 0}
    <Panel title="Other choices">
      <Choice
        icon={ListChecks}
        title="See the files first"
        text="Shows each one with its reason, and lets you overrule it."
      >
        <Button disabled={guide.busy} onclick={toReview.onsubmit}>Look through them</Button>
      </Choice>
    </Panel>
  {/if}
{/if}
