<script lang="ts">
  import { firstStepOf, type Guide } from './guide.ts';
  import RestoreResult from './RestoreResult.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const outcome = $derived(guide.recovery.restore);
</script>

{#if outcome}
  <Step
    {guide}
    title={outcome.whole ? 'What was replaced is back' : 'Not all of it could be put back'}
    action="Make a new plan"
    effect="your earlier answers, to change or confirm. Nothing is written."
    onsubmit={() => guide.answer({ step: firstStepOf(guide.recovery.story) })}
  >
    <RestoreResult name={guide.name} {outcome} />
  </Step>
{/if}
