<script lang="ts">
  import { formatBytes, formatCount, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import FigureRow from '../ui/FigureRow.svelte';
  import Name from '../ui/Name.svelte';
  import { moment } from '../ui/time.ts';
  import { type Guide, placeOf } from './guide.ts';
  import Listed from './Listed.svelte';
  import NeverHeld from './NeverHeld.svelte';
  import NoRoom from './NoRoom.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const plan = $derived(guide.recovery.restore);
  const place = $derived(placeOf(guide.recovery));
</script>

{#if plan}
  <Step
    {guide}
    title="Here is the plan"
    action={plan.restored > 0
      ? `Put back ${plural(plan.restored, 'file')}${plan.lackingBytes ? ' even so' : ''}`
      : 'Check every file'}
    effect="whatever is missing is written to {place}, and every file is checked. Nothing there is replaced or deleted, and your copy does not change."
    back="where"
    onsubmit={() => guide.start('fill')}
  >
    <p>
      From {plan.snapshot.startsWith('r') ? 'what was replaced on' : 'your copy of'}
      {moment(plan.takenAt)} to
      <code><Name text={plan.target} /></code>{#if plan.paths.length > 0}, only <Name
          text={plan.paths.join(', ')}
        />{/if}. Nothing has been written yet.
    </p>
    {#if plan.isNewFolder}
      <Callout
        tone={guide.recovery.story === 'folder' ? 'neutral' : 'warning'}
        title="That folder does not exist yet"
        message="It will be made. If it should be there already, go back and check the spelling, and that its disk is mounted."
      />
    {/if}
    <NoRoom room={plan} />
    <FigureRow
      figures={[
        ['Missing', formatCount(plan.restored), `${formatBytes(plan.bytes)} to put back`],
        ['Already there', formatCount(plan.present), 'the same as in your copy'],
        ['Different', formatCount(plan.differing.count), 'left alone'],
      ]}
    />
    <Listed
      paths={plan.differing}
      tone="neutral"
      title="with other content than in your copy"
      message="This may be damage, or someone’s newer work. You decide about it afterwards."
    />
    <Listed paths={plan.failed} title="that cannot be put back" />
    <NeverHeld outcome={plan} />
  </Step>
{/if}
