<script lang="ts">
  import { plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import Changes from './Changes.svelte';
  import type { Guide } from './guide.ts';
  import NoRoom from './NoRoom.svelte';
  import Step from './Step.svelte';

  const { guide }: { guide: Guide } = $props();
  const { apply: outcome, plan } = $derived(guide.recovery);
</script>

{#if outcome}
  {const changes = $derived(outcome.restored + outcome.overwritten + outcome.merged + outcome.removed)}
  <Step
    {guide}
    title="This is what will change"
    action={changes > 0
      ? `Change ${plural(changes, 'file')}${outcome.lackingBytes ? ' even so' : ''}`
      : 'Continue'}
    effect="the server is changed as above. Whatever is replaced or removed is saved first, so that can be undone. A file that has changed since the plan is skipped. Your copy does not change."
    back={plan?.counts.review ? 'review' : 'counts'}
    onsubmit={() => guide.start('apply')}
  >
    <p>On <code><Name text={outcome.source} /></code>. Nothing of this has been done yet.</p>
    {#if outcome.isRenewed}
      <Callout
        tone="warning"
        title="The decisions have changed since the last summary"
        message="Someone has decided more, or otherwise, so Lifeboat stopped to ask again. This is how they stand now."
        urgent
      />
    {/if}
    <NoRoom room={outcome} />
    <Changes {outcome} />
  </Step>
{/if}
