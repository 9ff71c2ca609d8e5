<!-- @component Everything that the command line would warn of, worst first. -->
<script lang="ts">
  import { plural, printable } from '#shared/format.ts';
  import { isActive, type Job } from '#shared/jobs.ts';
  import { WAIT_CAUSES } from '#shared/line.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import SyncTrouble from '../connection/SyncTrouble.svelte';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { isFrozen } from '../mirror/frozen.ts';
  import { syncFailure, syncSummary, verifyFailure } from '../mirror/outcomes.ts';
  import Paused from '../mirror/Paused.svelte';
  import { NOTES, NOTICES } from '../mirror/wording.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import RecoveryNote from '../recover/RecoveryNote.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import { ago } from '../ui/time.ts';
  import DrillTrouble from '../verify/DrillTrouble.svelte';
  import Problems from '../verify/Problems.svelte';
  import { soon } from './line-times.ts';
  import type { Step } from './next-step.ts';
  import UnreadPaths from './UnreadPaths.svelte';
  import { SFTP_COST } from '#shared/doctor.ts';
  import { forWindow } from '../service/advice.ts';

  interface Props {
    status: MirrorStatus;
    jobs: Job[];
    controls: Controls;
    /** What the card's main button already offers. */
    step: Step;
  }

  const { status, jobs, controls, step }: Props = $props();
  const WORST_FOLDERS = 3;
  const client = useClient();
  const failedVerify = $derived(verifyFailure(status, jobs));
  const summary = $derived(syncSummary(status, jobs));
  // A plain disk is both a notice and the reason that the sync failed.
  const notices = $derived(
    status.notices.filter(({ message }) => message !== syncFailure(status, jobs)?.message),
  );
  const overdue = $derived(status.verdict !== 'stale' && (status.ageSeconds ?? 0) > status.staleAfterSeconds);
</script>

{#if status.hold}
  <Callout
    tone="danger"
    title="Syncing stopped {ago(status.hold.since, client.now)}, and your copy is kept as it was"
    message="Nothing new is copied until the server is put right, or you accept the change."
  >
    {#each status.hold.findings.filter(({ message }) => !status.reason.includes(message)) as { sign, message } (sign)}
      <p>{printable(message)}</p>
    {/each}
    <PathList
      rows={status.hold.findings
        .flatMap(({ folders }) => folders)
        .slice(0, WORST_FOLDERS)
        .map(({ folder, files }) => ({ path: folder, note: plural(files, 'file') }))}
    />
  </Callout>
{/if}

<RecoveryNote name={status.name} {jobs} {controls} />

{#if status.lastVerify?.problemCount}<Problems lastVerify={status.lastVerify} />{/if}

<DrillTrouble {status} {jobs} />

<SyncTrouble {status} {jobs} {controls} />

{#if failedVerify}
  <Callout tone="warning" title="Verify could not finish" message={forWindow(failedVerify.message)} urgent />
{/if}

{#if overdue}<Callout tone="warning" title="This copy is also out of date" />{/if}

<Paused
  {status}
  message="The copy is frozen as it is, and goes on ageing. Whatever was already fetched is kept for when you resume."
  onresume={step === 'resume' || step === 'cancel' ? undefined : () => controls.resume()}
/>

{#if status.line.waiting && !isFrozen(status) && status.verdict !== 'unavailable'}
  {const { cause, until } = $derived(status.line.waiting)}
  <Callout
    tone={cause === 'budget' ? 'warning' : 'neutral'}
    title={WAIT_CAUSES[cause]}
    message="Lifeboat will not sync or watch this server by itself until {soon(
      until,
      client.now,
    )}, and the copy goes on ageing. A sync that you ask for still runs."
  />
{/if}

{#if status.unreadCount}<UnreadPaths {status} {controls} busy={jobs.some(isActive)} />{/if}

{#each notices as { kind, at, message }, index (index)}
  <Callout tone="warning" title="{NOTICES[kind]} · {ago(at, client.now)}" message={forWindow(message)}>
    {#if kind === 'local-edit' || kind === 'lost-folder'}
      <p><a href={mirrorRoute(status.name, 'files')}>See the files</a></p>
    {/if}
  </Callout>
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
