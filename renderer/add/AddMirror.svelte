<script lang="ts">
  import { onDestroy } from 'svelte';
  import type { Failure } from '#shared/errors.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { go } from '../shell/routes.ts';
  import Callout from '../ui/Callout.svelte';
  import TextField from '../ui/TextField.svelte';
  import { EMPTY_DRAFT, toRequest } from './draft.ts';
  import { errorsByField, unknownHostKey } from './failures.ts';
  import FormScreen from './FormScreen.svelte';
  import HostKeyQuestion from './HostKeyQuestion.svelte';
  import MoreOptions from './MoreOptions.svelte';

  const client = useClient();
  let draft = $state({ ...EMPTY_DRAFT });
  let hosts = $state<string[]>([]);
  let jobId = $state<string | null>(null);
  let failure = $state<Failure | null>(null);
  const errors = $derived(errorsByField(failure));
  const unknownKey = $derived(unknownHostKey(failure));
  const sshConfig = $derived(draft.sshConfig.trim() || undefined);

  $effect(() => void suggestHosts(sshConfig));

  async function suggestHosts(file: string | undefined): Promise<void> {
    const result = await client.call('listHosts', { sshConfig: file });
    // A half-typed path suggests nothing; a bad one is reported when the form is sent.
    if (file === sshConfig) hosts = result.ok ? result.value : [];
  }

  async function add(hostKey?: string): Promise<void> {
    failure = null;
    jobId = crypto.randomUUID();
    const result = await client.call('addMirror', { ...toRequest(draft), jobId, hostKey });
    if (result.ok) await client.act('startSync', { name: result.value.name });
    if (jobId === null) return;
    jobId = null;
    if (result.ok) go('overview');
    else failure = result.failure;
  }

  onDestroy(() => {
    if (jobId) void client.call('cancelJob', { jobId });
    jobId = null;
  });
</script>

<FormScreen
  title="Add a mirror"
  lead="Lifeboat signs in with your SSH key or agent, and only reads the folder that you name. Nothing needs installing on the server."
  action="Add and sync"
  waiting={jobId && 'Checking the server…'}
  onsubmit={() => add()}
  oninput={() => (failure = null)}
>
  <TextField
    label="Name"
    hint="What you call this project, here and on the command line."
    placeholder="film"
    required
    bind:value={draft.name}
    error={errors.name}
  />
  <TextField
    label="Folder on the server"
    hint="user@host:path or ssh://user@host:port/path. Hosts from your SSH configuration work too."
    placeholder="studio:/srv/film"
    required
    suggestions={hosts.map((host) => `${host}:`)}
    bind:value={draft.source}
    error={errors.source}
  />
  <TextField
    label="Folder on this computer"
    hint="A new or empty folder. The copy goes in its “current” folder, as plain files."
    placeholder="~/Mirrors/film"
    required
    picks="folder"
    bind:value={draft.folder}
    error={errors.folder}
  />
  <MoreOptions bind:draft sshConfigError={errors.sshConfig} />
  {#if unknownKey}
    <HostKeyQuestion {...unknownKey} ontrust={add} />
  {:else if failure && Object.keys(errors).length === 0}
    <Callout tone="danger" title="The mirror was not added" message={failure.message} urgent />
  {/if}
</FormScreen>
