<script lang="ts">
  import { plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import { firstStepOf, type Guide } from './guide.ts';
  import RestoreResult from './RestoreResult.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const outcome = $derived(guide.recovery.restore);
  const displaced = $derived(guide.recovery.displaced ?? []);
</script>

{#if outcome}
  <Step
    {guide}
    title={outcome.whole ? 'What was replaced is back' : 'Not all of it could be put back'}
    action="Make a new plan"
    effect="your earlier answers, to change or confirm. Nothing is written."
    onsubmit={() => guide.answer({ step: firstStepOf(guide.recovery.story) })}
  >
    {#if displaced.length > 0}
      <Callout
        tone="neutral"
        title="What stood in their place is saved"
        message="If someone had worked on those files meanwhile, this puts their versions in a folder:"
      >
        {#each displaced as { id, files } (id)}
          <p><code>lifeboat restore {guide.name} FOLDER --at {id}</code> ({plural(files, 'file')})</p>
        {/each}
      </Callout>
    {/if}
    <RestoreResult name={guide.name} {outcome} />
  </Step>
{/if}
