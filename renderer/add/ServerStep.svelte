<script lang="ts">
  import Server from '@lucide/svelte/icons/server';
  import Stethoscope from '@lucide/svelte/icons/stethoscope';
  import ChangedHostKey from '../connection/ChangedHostKey.svelte';
  import { changedHostKey, unknownHostKey } from '../connection/host-keys.ts';
  import HostKeyQuestion from '../connection/HostKeyQuestion.svelte';
  import { ConnectionTest } from '../doctor/test.svelte.ts';
  import TestResult from '../doctor/TestResult.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Name from '../ui/Name.svelte';
  import Panel from '../ui/Panel.svelte';
  import TextField from '../ui/TextField.svelte';
  import { errorsByField } from './field-errors.ts';
  import type { Flow } from './flow.svelte.ts';
  import MoreOptions from './MoreOptions.svelte';
  import StepForm from './StepForm.svelte';

  const HOSTS_SHOWN = 8;
  const { flow }: { flow: Flow } = $props();
  const client = useClient();
  const draft = $derived(flow.draft);
  const errors = $derived(errorsByField(flow.failure));
  const unknownKey = $derived(unknownHostKey(flow.failure));
  const changedKey = $derived(changedHostKey(flow.failure) ? flow.failure : null);
  const sshConfig = $derived(draft.sshConfig.trim() || undefined);
  const subject = $derived({ server: draft.server, sshConfig, transport: draft.transport });
  const test = new ConnectionTest(client);
  let hosts = $state<string[]>([]);

  $effect(() => void suggestHosts(sshConfig));
  // What was found says nothing of another server.
  $effect(() => {
    void subject;
    return () => test.clear();
  });

  function runTest(): void {
    flow.goTo('Server');
    void test.run(subject);
  }

  async function suggestHosts(file: string | undefined): Promise<void> {
    const result = await client.call('listHosts', { sshConfig: file });
    // A half-typed path suggests nothing; a bad one is reported on connecting.
    if (file === sshConfig) hosts = result.ok ? result.value : [];
  }

  async function connect(server: string, hostKey?: string): Promise<void> {
    test.clear();
    if (server !== draft.server) draft.path = '';
    draft.server = server;
    const destination = { server, sshConfig, transport: draft.transport, hostKey };
    if ((await flow.call('beginSetup', destination, 'Signing in…')) !== undefined) flow.goTo('Folder');
  }
</script>

<div class="column">
  <StepForm
    {flow}
    title="Which server holds the project?"
    action="Connect"
    explained={unknownKey ?? changedKey ?? errors.source ?? errors.sshConfig}
    onsubmit={() => connect(draft.server)}
  >
    <TextField
      label="Server"
      hint="A host from your SSH configuration, or user@host, or user@host:port."
      placeholder="me@studio.example"
      required
      suggestions={hosts.length > HOSTS_SHOWN ? hosts : undefined}
      bind:value={draft.server}
      error={errors.source}
    />
    {#if hosts.length > 0}
      <div class="actions" role="group" aria-label="Hosts in your SSH configuration">
        {#each hosts.slice(0, HOSTS_SHOWN) as host (host)}
          <Button icon={Server} onclick={() => connect(host)}><Name text={host} /></Button>
        {/each}
      </div>
    {/if}
    <MoreOptions
      bind:sshConfig={draft.sshConfig}
      bind:transport={draft.transport}
      sshConfigError={errors.sshConfig}
    />
    {#if unknownKey}
      <HostKeyQuestion {...unknownKey} ontrust={(fingerprint) => connect(draft.server, fingerprint)} />
    {/if}
    <div class="actions">
      <Button icon={Stethoscope} disabled={test.isRunning || !draft.server.trim()} onclick={runTest}>
        Test connection
      </Button>
    </div>
  </StepForm>
  <!-- Outside the step's form, since replacing a key has a form of its own. -->
  {#if changedKey}
    <ChangedHostKey
      failure={changedKey}
      server={{ server: draft.server, sshConfig }}
      onreplaced={() => connect(draft.server)}
    />
  {/if}
  {#if test.hasBegun}
    <div {@attach (panel) => panel.scrollIntoView({ block: 'nearest' })}>
      <Panel title="The way to the server"><TestResult {test} {subject} /></Panel>
    </div>
  {/if}
</div>

<style>
  .column {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 16px;
  }
</style>
