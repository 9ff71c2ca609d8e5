<!-- @component Everything that the command line would warn of, worst first. -->
<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { Job } from '#shared/jobs.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import HostKeyQuestion from '../add/HostKeyQuestion.svelte';
  import { unknownHostKey } from '../add/failures.ts';
  import DeliveryNotes from '../alerts/DeliveryNotes.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import Command from '../ui/Command.svelte';
  import PathList from '../ui/PathList.svelte';
  import { ago } from '../ui/time.ts';
  import HoldFindings from './HoldFindings.svelte';
  import { syncFailure, syncSummary, verifyFailure } from './outcomes.ts';
  import { NOTES, NOTICES, PROBLEMS, SFTP_COST, UNREAD_CAUSES } from './wording.ts';

  interface Props {
    status: MirrorStatus;
    jobs: Job[];
    ontrust: (fingerprint: string) => void;
  }

  const { status, jobs, ontrust }: Props = $props();
  const client = useClient();
  const failedSync = $derived(syncFailure(status, jobs));
  const unknownKey = $derived(unknownHostKey(failedSync));
  const failedVerify = $derived(verifyFailure(status, jobs));
  const summary = $derived(syncSummary(status, jobs));
  const overdue = $derived(status.verdict !== 'stale' && (status.ageSeconds ?? 0) > status.staleAfterSeconds);
</script>

{#if status.hold}<HoldFindings name={status.name} hold={status.hold} />{/if}

{#if status.lastVerify?.problemCount}
  {const { problems, problemCount } = $derived(status.lastVerify)}
  <Callout tone="danger" title="Verify found {plural(problemCount, 'problem')}">
    <PathList
      rows={problems.map(({ path, kind, detail }) => ({
        path: path || '.lifeboat',
        note: `${PROBLEMS[kind]}: ${detail}`,
      }))}
      total={problemCount}
      command={['verify', status.name, '--json']}
    />
    <p>To mend what can be mended: <Command words={['verify', status.name, '--repair']} /></p>
  </Callout>
{/if}

{#if unknownKey}
  <HostKeyQuestion {...unknownKey} {ontrust} />
{:else if failedSync}
  <Callout tone="warning" title="The last sync failed" message={failedSync.message} urgent />
{/if}

{#if failedVerify}
  <Callout tone="warning" title="Verify could not finish" message={failedVerify.message} urgent />
{/if}

{#if overdue}<Callout tone="warning" title="This copy is also out of date" />{/if}

{#if status.paused}<Callout tone="warning" title="Syncing is paused">
    <p>To carry on: <Command words={['resume', status.name]} /></p>
  </Callout>{/if}

{#if status.unreadCount}
  <Callout
    tone="warning"
    title="{plural(status.unreadCount, 'path')} could not be copied"
    message="Whatever the mirror held there, it still holds. The next sync tries again."
  >
    <PathList
      rows={status.unread.map(({ path, cause }) => ({ path, note: UNREAD_CAUSES[cause] }))}
      total={status.unreadCount}
      command={['sync', status.name, '--json']}
    />
  </Callout>
{/if}

<DeliveryNotes name={status.name} />

{#each status.notices as { kind, at, message }, index (index)}
  <Callout tone="warning" title="{NOTICES[kind]} · {ago(at, client.now)}" {message} />
{/each}

{#if summary?.setAside.count}
  <Callout tone="neutral" title="{plural(summary.setAside.count, 'local edit')} moved into history">
    <PathList rows={summary.setAside.first.map((path) => ({ path }))} total={summary.setAside.count} />
  </Callout>
{/if}

{#if summary?.notes.count}
  <Callout tone="neutral" title="{plural(summary.notes.count, 'thing')} left out on purpose">
    <PathList
      rows={summary.notes.first.map(({ path, kind }) => ({ path, note: NOTES[kind] }))}
      total={summary.notes.count}
    />
  </Callout>
{/if}

{#if status.lastSync?.transport === 'sftp'}
  <Callout tone="neutral" title="Copied over SFTP alone" message={SFTP_COST} />
{/if}
