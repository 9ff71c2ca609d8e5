<script lang="ts">
  import StepForward from '@lucide/svelte/icons/step-forward';
  import { plural } from '#shared/format.ts';
  import Button from '../ui/Button.svelte';
  import Choice from '../ui/Choice.svelte';
  import Panel from '../ui/Panel.svelte';
  import Changes from './Changes.svelte';
  import { type Guide, toResume } from './guide.ts';
  import Report from './Report.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const outcome = $derived(guide.recovery.apply);
  const DECIDE = {
    action: 'Decide the rest',
    effect: 'back to the review. What is done stays done.',
    onsubmit: () => guide.answer({ step: 'review' }),
  };
  const COMPARE = {
    action: 'Compare again',
    effect:
      'a new plan, of what is left. Your decisions stand for files that have not changed. Nothing is written.',
    onsubmit: () => guide.start('compare'),
  };
</script>

{#if outcome}
  {const unfinished = $derived(outcome.undecided > 0 ? DECIDE : COMPARE)}
  <Step
    {guide}
    title={outcome.complete && outcome.unread.count === 0
      ? 'The server is put right'
      : 'Done, with some files left to settle'}
    {...outcome.complete ? toResume(guide) : unfinished}
  >
    <Changes {outcome} />
    {#if outcome.proof}
      <p>
        Checked afterwards, and proved right: {plural(outcome.proof.files + outcome.proof.links, 'file')}.
      </p>
    {/if}
    <Report name={guide.name} {outcome} file={outcome.report} />
  </Step>
  {#if !outcome.complete}
    <Panel title="Other choices">
      <Choice
        icon={StepForward}
        title="The rest is right as it is"
        text="Leaves it, and goes on to the last step."
      >
        <Button disabled={guide.busy} onclick={toResume(guide).onsubmit}>Leave it</Button>
      </Choice>
    </Panel>
  {/if}
{/if}
