<!-- @component Why the last sync failed, and what happens next. -->
<script lang="ts">
  import type { Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import HostKeyQuestion from '../add/HostKeyQuestion.svelte';
  import { unknownHostKey } from '../add/failures.ts';
  import ConnectionHelp from '../doctor/ConnectionHelp.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { changedHostKey } from './changed-key.ts';
  import ChangedHostKey from './ChangedHostKey.svelte';
  import type { Controls } from './controls.svelte.ts';
  import { fromNow } from './next-step.ts';
  import { syncFailure } from './outcomes.ts';
  import { forWindow } from './wording.ts';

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
