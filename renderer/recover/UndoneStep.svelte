<script lang="ts">
  import { describeSaved } from '#shared/restore-wording.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { firstStepOf, type Guide } from './guide.ts';
  import RestoreResult from './RestoreResult.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const outcome = $derived(guide.recovery.restore);
  const displaced = $derived((guide.recovery.displaced ?? []).filter(({ files }) => files > 0));
  const fetch = (at: string): unknown =>
    guide.answer({ story: 'folder', step: 'where', target: '', paths: [], at });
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
        message="If someone had worked on those files meanwhile, their versions can be put in a folder on this computer, now or later."
      >
        {#each displaced as saved (saved.id)}
          <p>
            <Button disabled={guide.busy} onclick={() => fetch(saved.id)}>
              Fetch {describeSaved(saved)}, saved as {saved.id}…
            </Button>
          </p>
        {/each}
      </Callout>
    {/if}
    <RestoreResult name={guide.name} {outcome} />
  </Step>
{/if}
