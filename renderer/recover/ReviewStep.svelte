<script lang="ts">
  import { plural } from '#shared/format.ts';
  import { type Guide, toCheck } from './guide.ts';
  import ReviewQueue from './review/ReviewQueue.svelte';
  import ShareWork from './ShareWork.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const name = $derived(guide.name);
  const plan = $derived(guide.recovery.plan?.plan);
  let undecided = $state<number>();
  let unsaved = $state(0);
  /** Sheets change decisions behind the queue's back. */
  let sheetsRead = $state(0);
</script>

{#if plan}
  <Step {guide} title="Choose which version stays" back="counts" loading={unsaved > 0} {...toCheck(guide)}>
    <p>
      {#if undecided === 0}
        Every file has a decision.
      {:else if undecided}
        {plural(undecided, 'file')} still to decide, below. You can go on now: undecided files are left alone.
      {/if}
    </p>
  </Step>
  {#key `${plan} ${sheetsRead}`}<ReviewQueue
      {name}
      {plan}
      onprogress={(now) => ({ undecided, unsaved } = now)}
    />{/key}
  <ShareWork {name} onread={() => sheetsRead++} />
{/if}
