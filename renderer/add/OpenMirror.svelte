<script lang="ts">
  import type { Failure } from '#shared/errors.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { go } from '../shell/routes.ts';
  import Callout from '../ui/Callout.svelte';
  import TextField from '../ui/TextField.svelte';
  import { errorsByField } from './failures.ts';
  import FormScreen from './FormScreen.svelte';
  import SshConfigField from './SshConfigField.svelte';

  const client = useClient();
  let folder = $state('');
  let sshConfig = $state('');
  let opening = $state(false);
  let failure = $state<Failure | null>(null);
  const errors = $derived(errorsByField(failure));

  async function open(): Promise<void> {
    opening = true;
    failure = await client.act('openMirror', {
      folder: folder.trim(),
      sshConfig: sshConfig.trim() || undefined,
    });
    opening = false;
    if (!failure) go('overview');
  }
</script>

<FormScreen
  title="Open an existing mirror"
  lead="A mirror’s folder holds all that Lifeboat needs. Bring one from another computer and it comes back under its own name."
  action="Open"
  waiting={opening ? 'Opening…' : null}
  onsubmit={open}
  oninput={() => (failure = null)}
>
  <TextField
    label="The mirror’s folder"
    hint="The one that holds “current” and README.txt."
    placeholder="~/Mirrors/film"
    required
    picks="folder"
    bind:value={folder}
    error={errors.folder}
  />
  <SshConfigField bind:value={sshConfig} error={errors.sshConfig} />
  {#if failure && !errors.folder && !errors.sshConfig}
    <Callout tone="danger" title="The mirror was not opened" message={failure.message} urgent />
  {/if}
</FormScreen>
