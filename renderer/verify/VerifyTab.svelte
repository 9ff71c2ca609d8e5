<script lang="ts">
  import FileX from '@lucide/svelte/icons/file-x';
  import GitCompareArrows from '@lucide/svelte/icons/git-compare-arrows';
  import ShieldCheck from '@lucide/svelte/icons/shield-check';
  import Wrench from '@lucide/svelte/icons/wrench';
  import { formatBytes } from '#shared/format.ts';
  import { isActive } from '#shared/jobs.ts';
  import { Controls } from '../mirror/controls.svelte.ts';
  import { isInTheWay, verifyFailure, verifySummary } from '../mirror/outcomes.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import type { TabProps } from '../navigation/tabs.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Choice from '../ui/Choice.svelte';
  import Deliberate from '../ui/Deliberate.svelte';
  import Panel from '../ui/Panel.svelte';
  import Coverage from './Coverage.svelte';
  import DrillPanel from './DrillPanel.svelte';
  import { isBeyondRepair } from './drills.ts';
  import Problems from './Problems.svelte';
  import Results from './Results.svelte';

  const { status, jobs }: TabProps = $props();
  const client = useClient();
  const controls = new Controls(client, () => status.name);
  const job = $derived(client.outage ? undefined : jobs.find(isActive));
  const disabled = $derived(isInTheWay(job) || !!client.outage || status.verdict === 'never-synced');
  const failure = $derived(verifyFailure(status, jobs));
  const summary = $derived(verifySummary(status, jobs));
  const problems = $derived(status.lastVerify?.problems ?? []);
  const damaged = $derived(
    (status.verdict === 'damaged' && !isBeyondRepair(status)) ||
      problems.some(({ kind }) => !kind.startsWith('source')),
  );
  const lost = $derived(problems.some(({ kind, unrepaired }) => unrepaired && kind.startsWith('history')));
  const comparing = $derived(
    status.lastSync?.transport === 'sftp'
      ? `Finds files that have rotted there. This server has only SFTP, so all ${formatBytes(status.bytes)} are downloaded.`
      : 'Also has the server hash its files, to find any that have rotted there. Little crosses the link.',
  );
</script>

<Panel title="Read back">
  <Coverage {status} />
  {#if job && job.kind !== 'drill'}<RunningJob {job} {controls} />{/if}
  <Refusal {controls} />
  {#if failure}<Callout
      tone="warning"
      title="Verify could not finish"
      message={forWindow(failure.message)}
      urgent
    />{/if}
  {#if status.lastVerify?.problemCount}
    <Problems lastVerify={status.lastVerify} />
  {:else if damaged}
    <Callout tone="danger" title="This copy needs attention" message={forWindow(status.reason)} />
  {:else if status.verdict === 'never-synced'}
    <Callout
      tone="neutral"
      title="Nothing has been copied yet"
      message="It can be verified after the first sync."
    />
  {/if}
  {#if summary}<Results {...summary} />{/if}
  <div>
    {#if damaged}
      <Choice
        icon={Wrench}
        title="Mend the copy"
        text="Takes the right content from history or the server. Files edited by hand are set aside, not destroyed."
      >
        <Button primary {disabled} onclick={() => controls.verify({ repair: true })}>Repair</Button>
      </Choice>
    {/if}
    {#if lost}
      <Choice
        icon={FileX}
        title="Give up on lost versions"
        text="For earlier versions that a repair could not find anywhere."
      >
        <Deliberate
          label="Write off…"
          question="Write these versions off for good?"
          word={status.name}
          confirmation="Write them off"
          {disabled}
          onconfirm={() => controls.verify({ repair: true, acceptLoss: true })}
        >
          The server is asked once more. Versions that it lacks too can never be restored, and no longer count
          as damage. Your current files are not affected.
        </Deliberate>
      </Choice>
    {/if}
    <Choice
      icon={ShieldCheck}
      title="Read the whole copy now"
      text="Checks every file, its history and the catalog on this disk. It needs no network."
    >
      <Button primary={!damaged} {disabled} onclick={() => controls.verify()}>Verify now</Button>
    </Choice>
    <Choice icon={GitCompareArrows} title="Check the server too" text={comparing}>
      <Button {disabled} onclick={() => controls.verify({ source: true })}>Compare with the server</Button>
    </Choice>
  </div>
</Panel>

<DrillPanel {status} {jobs} {disabled} />
