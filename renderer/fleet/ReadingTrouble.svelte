<!-- @component Why there is no new reading, and that what is on screen is therefore old. -->
<script lang="ts">
  import { formatDuration } from '#shared/format.ts';
  import ChangedHostKey from '../connection/ChangedHostKey.svelte';
  import { changedHostKey, unknownHostKey } from '../connection/host-keys.ts';
  import HostKeyQuestion from '../connection/HostKeyQuestion.svelte';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import type { Reading } from './reading.svelte.ts';
  import { zonedMoment } from './wording.ts';

  const { reading }: { reading: Reading } = $props();
  const client = useClient();
  const failure = $derived(reading.isRunning ? null : reading.failure);
  const unknownKey = $derived(unknownHostKey(failure));
</script>

{#if unknownKey}
  <HostKeyQuestion {...unknownKey} ontrust={(hostKey) => reading.read({ hostKey })} />
{:else if failure?.details?.server && changedHostKey(failure)}
  {const { server = '', sshConfig } = $derived(failure.details)}
  <ChangedHostKey {failure} server={{ server, sshConfig }} onreplaced={() => reading.read()} />
{:else if failure?.code === 'sign-in-needed'}
  <Callout
    tone="warning"
    title="Sign-in needed"
    message={forWindow(failure.message).replace('sync from this window', 'choose Sign in')}
    urgent
  >
    <div class="actions"><Button onclick={() => reading.read()}>Sign in</Button></div>
  </Callout>
{:else if failure?.code === 'forbidden'}
  <Callout
    tone="neutral"
    title="Reading the fleet takes an administrator’s key"
    message={failure.message}
    urgent
  />
{:else if failure}
  <Callout tone="danger" title="The reports could not be read" message={forWindow(failure.message)} urgent />
{/if}

{#if reading.view && reading.isOld}
  <div class={{ pinned: !client.outage }}>
    <Callout
      tone="warning"
      title="What follows is {formatDuration(reading.age)} old"
      message="It was read on {zonedMoment(
        reading.view.savedAt ?? reading.view.readAt,
      )}. Any copy may have changed since."
    />
  </div>
{/if}

<style>
  /* It stays in sight down a list of a thousand machines, unless the window's own banner does. */
  .pinned {
    position: sticky;
    top: 8px;
    z-index: 1;
    border-radius: var(--radius-small);
    box-shadow: var(--shadow);
  }
</style>
