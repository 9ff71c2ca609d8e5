<!-- @component Why the queue takes no decisions. It goes low, where the banner of a silent service cannot cover it. -->
<script lang="ts">
  import type { Failure } from '#shared/errors.ts';
  import { plural } from '#shared/format.ts';
  import { forWindow } from '../../service/advice.ts';
  import Button from '../../ui/Button.svelte';
  import Callout from '../../ui/Callout.svelte';
  import type { Queue } from './queue.svelte.ts';

  const { queue, failure }: { queue: Queue; failure: Failure | null } = $props();
  const { outbox } = $derived(queue);
</script>

{#if outbox.failure}
  <div class="trouble">
    <Callout
      tone="danger"
      title="{plural(outbox.steps.length, 'decision')} could not be saved, so no more are taken"
      message={forWindow(outbox.failure.message)}
      urgent
    >
      <div class="actions">
        <Button primary onclick={() => outbox.flush()}>Try again</Button>
        <Button onclick={() => queue.discardUnsaved()}>Discard what is not saved</Button>
      </div>
    </Callout>
  </div>
{:else if failure}
  <div class="trouble">
    <Callout tone="danger" title="The review has stopped" message={forWindow(failure.message)} urgent>
      <div class="actions"><Button onclick={() => queue.narrow({})}>Read the list again</Button></div>
    </Callout>
  </div>
{/if}

<style>
  .trouble {
    padding: 0 16px 10px;
  }
</style>
