<!-- @component Why the last sync failed, and what happens next. -->
<script lang="ts">
  import type { Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { syncFailure } from '../mirror/outcomes.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { fromNow } from '../ui/time.ts';
  import ChangedHostKey from './ChangedHostKey.svelte';
  import ConnectionHelp from './ConnectionHelp.svelte';
  import { changedHostKey, unknownHostKey } from './host-keys.ts';
  import HostKeyQuestion from './HostKeyQuestion.svelte';

  const { status, jobs, controls }: { status: MirrorStatus; jobs: Job[]; controls: Controls } = $props();
  const client = useClient();
  const failure = $derived(syncFailure(status, jobs));
  const unknownKey = $derived(unknownHostKey(failure));
  const outlook = $derived(client.overview?.outlooks[status.name]);
</script>

{#if unknownKey}
  <HostKeyQuestion {...unknownKey} ontrust={(hostKey) => controls.sync({ hostKey })} />
{:else if failure && changedHostKey(failure)}
  <ChangedHostKey {failure} server={{ name: status.name }} onreplaced={() => controls.sync()} />
{:else if failure}
  <Callout
    tone="warning"
    title={failure.code === 'sign-in-needed' ? 'Sign-in needed' : 'The last sync failed'}
    message={forWindow(failure.message)}
    urgent
  >
    <!-- The countdown must not be read out each second. -->
    <p aria-live="off">
      {#if status.mirroredAt && status.verdict !== 'unavailable'}This did no harm to your copy.{/if}
      {#if failure.code === 'sign-in-needed'}
        Nothing new is copied until Lifeboat can sign in.
      {:else if outlook?.retry && outlook.nextRunAt}
        Waiting to try again {fromNow(outlook.nextRunAt, client.now)}.
      {/if}
    </p>
    <ConnectionHelp {status} {failure} {controls} />
  </Callout>
{/if}
