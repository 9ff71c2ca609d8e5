<script lang="ts">
  import ArrowDownToLine from '@lucide/svelte/icons/arrow-down-to-line';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import { printable } from '#shared/format.ts';
  import type { Hold } from '#shared/guard.ts';
  import { isActive } from '#shared/jobs.ts';
  import SyncTrouble from '../connection/SyncTrouble.svelte';
  import AcceptChange from '../held/AcceptChange.svelte';
  import Differences from '../held/Differences.svelte';
  import { isFrozen } from '../mirror/frozen.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Choice from '../ui/Choice.svelte';
  import type { Guide } from './guide.ts';
  import Stage from './Stage.svelte';

  const { guide, hold }: { guide: Guide; hold: Hold } = $props();
  const { name, status, jobs, controls } = $derived(guide);
  const job = $derived(jobs.find(isActive));
</script>

<Stage title="One last confirmation">
  <p>
    The server still differs from your copy, so the guard has not let go. That is expected if you kept the
    server’s version of a file, or let a deletion stand. Look through the differences below, and do not accept
    if anything is missing that you still want.
  </p>
  <!-- An older hold's findings tell of the disaster as it was, and no longer of the server. -->
  {#if hold.since !== guide.recovery.seen?.heldSince}
    <Callout tone="warning" title="What the guard found">
      {#each hold.findings as { sign, message } (sign)}<p>{printable(message)}</p>{/each}
    </Callout>
  {/if}
  {#if job}<RunningJob {job} {controls} />{/if}
  <Refusal {controls} />
  <SyncTrouble {status} {jobs} {controls} />
  <div>
    <Choice
      icon={ArrowDownToLine}
      title="They are as we chose"
      text="Makes your copy match the server, and ends the hold. The server does not change."
    >
      <AcceptChange {name} {hold} {controls} kept={false} disabled={guide.busy || isFrozen(status)} />
    </Choice>
    <Choice icon={Undo2} title="Something is still wrong" text="The hold stays, and your copy with it.">
      <Button disabled={guide.busy} onclick={() => guide.answer({ story: 'worked', step: 'base' })}>
        Compare again
      </Button>
    </Choice>
  </div>
</Stage>
<Differences {hold} />
