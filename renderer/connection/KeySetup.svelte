<!-- @component "Set up a key for me", unless a policy forbids it. -->
<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import { onDestroy, type Snippet } from 'svelte';
  import type { AskedSubject } from '#shared/api/doctor.ts';
  import type { Failure } from '#shared/errors.ts';
  import { printable } from '#shared/format.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { Query } from '../ui/query.svelte.ts';

  interface Props {
    /** A `setupId` names a connection that is signed in already. */
    subject: AskedSubject | { setupId: string };
    ondone: () => unknown;
    /** Other buttons of the same row. */
    children?: Snippet;
  }

  const { subject, ondone, children }: Props = $props();
  const client = useClient();
  const allowed = new Query(() => client.call('maySetUpKey', {}));
  let jobId = $state<string>();
  let failure = $state.raw<Failure | null>(null);

  async function setUp(): Promise<void> {
    failure = null;
    jobId = crypto.randomUUID();
    const result = await ('setupId' in subject
      ? client.call('setUpKeyOnVisit', subject)
      : client.call('setUpKey', { jobId, subject }));
    jobId = undefined;
    if (result.ok) ondone();
    else failure = result.failure;
  }

  onDestroy(() => jobId && void client.call('cancelJob', { jobId }));
</script>

<div class="actions">
  {#if allowed.value}
    <Button icon={KeyRound} disabled={!!jobId || !!client.outage} onclick={setUp}>Set up a key for me</Button>
  {/if}
  {@render children?.()}
</div>
<p class={{ muted: !failure }} role="status">
  {#if failure}<strong>No key signs in yet.</strong> {printable(forWindow(failure.message))}
  {:else if jobId}Adding the key, and proving that it signs in…
  {:else if allowed.value}
    Adds this computer’s own key to your account, so that no password is needed.
  {:else if allowed.value === false}This computer’s policy does not let Lifeboat set up a key.{/if}
</p>
