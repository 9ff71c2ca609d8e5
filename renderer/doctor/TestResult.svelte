<!-- @component A test's steps as they go, and what can be done about the one that failed. -->
<script lang="ts">
  import type { AskedSubject } from '#shared/api/doctor.ts';
  import { STEP_LABELS } from '#shared/doctor.ts';
  import ChangedHostKey from '../connection/ChangedHostKey.svelte';
  import { changedHostKey, unknownHostKey } from '../connection/host-keys.ts';
  import HostKeyQuestion from '../connection/HostKeyQuestion.svelte';
  import KeySetup from '../connection/KeySetup.svelte';
  import { forWindow } from '../service/advice.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Steps from './Steps.svelte';
  import SupportReport from './SupportReport.svelte';
  import type { ConnectionTest } from './test.svelte.ts';
  import { checkForWindow } from './wording.ts';

  const { test, subject }: { test: ConnectionTest; subject: AskedSubject } = $props();
  const checkup = $derived(test.result?.checkup);
  const failure = $derived(checkup?.failure ?? null);
  const unknownKey = $derived(unknownHostKey(failure));
  const server = $derived(
    'name' in subject ? subject : { server: subject.server, sshConfig: subject.sshConfig },
  );
  const hasWarning = $derived(test.steps.some(({ state }) => state === 'warning'));
</script>

{#if test.refusal}
  <Callout tone="warning" title="The test could not run" message={forWindow(test.refusal.message)} urgent />
{:else}
  <Steps steps={test.steps.map((check) => checkForWindow(check, failure))} />
{/if}

{#if unknownKey}
  <HostKeyQuestion {...unknownKey} ontrust={(hostKey) => test.run(subject, { hostKey })} />
{:else if failure && changedHostKey(failure)}
  <ChangedHostKey {failure} {server} onreplaced={() => test.run(subject)} />
{:else if failure}
  <Callout tone="danger" title="The first step that failed: {STEP_LABELS[failure.step]}" urgent />
{:else if checkup}
  <Callout
    tone={hasWarning ? 'warning' : 'good'}
    title={hasWarning ? 'It connects, but something needs attention' : 'No step failed'}
    urgent
  />
{/if}

{#if checkup?.needsSecret}
  <KeySetup {subject} ondone={() => test.run(subject)} />
{/if}

{#if checkup?.skippedCommands}
  <div class="actions">
    <Button onclick={() => test.run(subject, { serverCommands: true })}>Test with the server commands</Button>
  </div>
{/if}

{#if test.result}<SupportReport report={test.result.report} jobId={test.result.jobId} />{/if}
