<script lang="ts">
  import DoorOpen from '@lucide/svelte/icons/door-open';
  import { printable } from '#shared/format.ts';
  import SyncTrouble from '../connection/SyncTrouble.svelte';
  import Paused from '../mirror/Paused.svelte';
  import { forWindow } from '../service/advice.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Choice from '../ui/Choice.svelte';
  import Panel from '../ui/Panel.svelte';
  import type { Guide } from './guide.ts';
  import Step from './Step.svelte';
  import StillHeld from './StillHeld.svelte';

  const { guide }: { guide: Guide } = $props();
  const { name, status, jobs, recovery, controls } = $derived(guide);
  const { lastSync } = $derived(status);
  /** The date of a sync on another machine may lie in this one's future. */
  const isNew = (at: string | undefined): boolean =>
    !!at && at >= recovery.since && lastSync?.at !== recovery.seen?.triedAt;
  const tried = $derived(isNew(lastSync?.at));
  const hold = $derived(isNew(status.hold?.checkedAt) ? status.hold : null);
  const resumed = $derived(tried && !status.hold && lastSync?.outcome !== 'failed');
  const moves = $derived(recovery.movesMirror && recovery.target !== status.source);
  const back = $derived(recovery.story === 'worked' ? 'applied' : 'restored');

  async function sync(): Promise<void> {
    if (recovery.movesMirror && !(await controls.act('moveMirror', { name }))) return;
    await (status.paused ? controls.resume() : controls.sync());
  }
</script>

{#if resumed && !moves}
  <Step
    {guide}
    title="The mirror is running again"
    action="Finish"
    effect="back to your mirrors."
    onsubmit={guide.end}
  >
    {#if status.verdict === 'fresh'}
      <p>Your copy and the server agree. From here on, it syncs as it did before.</p>
    {:else}
      <Callout tone="warning" title="It still needs attention" message={forWindow(status.reason)} />
    {/if}
  </Step>
{:else if hold && !moves}
  <StillHeld {guide} {hold} />
{:else}
  <Step
    {guide}
    title="Resume the mirror"
    action={moves ? 'Mirror the new server' : 'Sync now'}
    effect="{moves
      ? `this mirror follows ${printable(recovery.target)} from now on, and syncs`
      : 'an ordinary sync'}. The server is only read, and if anything still looks like a disaster your copy stays as it is."
    {back}
    onsubmit={sync}
  >
    <p>Until it syncs, new work on the server has no copy.</p>
    {#if status.managed?.stopped}<Paused {status} />{/if}
    <SyncTrouble {status} {jobs} {controls} />
  </Step>
  <Panel title="Other choices">
    <Choice
      icon={DoorOpen}
      title="Not on this computer"
      text="A disk that is read-only here, or on its way home, can sync when it gets there."
    >
      <Button disabled={guide.busy} onclick={guide.end}>Finish without a sync</Button>
    </Choice>
  </Panel>
{/if}
