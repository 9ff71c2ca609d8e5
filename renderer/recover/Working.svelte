<!-- @component Work that has begun: its progress, or why it stopped and how to carry on. -->
<script lang="ts">
  import { jobDoing, type RecoveryStep, type Work, WORKS } from '#shared/api/recover.ts';
  import { unknownHostKey } from '../connection/host-keys.ts';
  import HostKeyQuestion from '../connection/HostKeyQuestion.svelte';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import ChangedKey from './ChangedKey.svelte';
  import { type Guide, placeOf } from './guide.ts';
  import Stage from './Stage.svelte';
  import { WORK_WORDS } from './wording.ts';

  /** What was shown before these began is no longer true once they have written something. */
  const STEPS_BACK: Partial<Record<Work, RecoveryStep>> = {
    fill: 'where',
    overwrite: 'where',
    apply: 'counts',
    undo: 'story',
  };

  const { guide }: { guide: Guide } = $props();
  const client = useClient();
  const { name, recovery, controls } = $derived(guide);
  const { failure } = $derived(recovery);
  const work = $derived(recovery.work ?? 'preview');
  const words = $derived(WORK_WORDS[work]);
  const job = $derived(jobDoing(work, guide.jobs));
  const unknownKey = $derived(unknownHostKey(failure));
  const { fingerprint, knownFingerprint } = $derived(
    (failure?.code === 'host-key-changed' && failure.details) || {},
  );
  const asksOfKey = $derived(!!unknownKey || !!knownFingerprint);
  const isUnheard = $derived(!!job && !!client.outage);
  const title = $derived(
    job && !isUnheard ? words.doing : `${words.noun} ${isUnheard ? 'may have' : 'has'} stopped`,
  );
  const trust = (hostKey: string): unknown => guide.start(work, { hostKey });
</script>

<Stage {title}>
  {#if isUnheard}
    <p>
      Lifeboat’s service cannot be heard, so how far it has come is not known. Nothing is lost: once Lifeboat
      is running again, come back here to carry on.
    </p>
  {:else if job}
    <RunningJob {job} {controls} />
    <p class="muted">{words.comfort} Closing this window does not stop it.</p>
  {:else}
    {#if unknownKey}
      <HostKeyQuestion {...unknownKey} ontrust={trust} />
    {:else if fingerprint && knownFingerprint}
      <ChangedKey {fingerprint} {knownFingerprint} word={name} ontrust={trust} />
    {:else if failure}
      <Callout tone="warning" title="It could not finish" message={forWindow(failure.message)} urgent />
    {/if}
    <p>
      {#if WORKS[work].kind === 'plan'}
        Nothing was changed, in your copy or anywhere else.
      {:else}
        Your copy is unharmed. Whatever has reached {placeOf(recovery)} stays, and carrying on sends only the rest.
      {/if}
    </p>
    <div class="actions">
      <Button onclick={() => guide.answer({ step: STEPS_BACK[work] ?? recovery.step })}>Back</Button>
      {#if !asksOfKey}
        <Button primary disabled={guide.busy} onclick={() => guide.start(work)}>
          {failure ? 'Try again' : 'Carry on'}
        </Button>
      {/if}
    </div>
  {/if}
  <Refusal {controls} />
</Stage>

<style>
  .actions {
    justify-content: end;
  }
</style>
