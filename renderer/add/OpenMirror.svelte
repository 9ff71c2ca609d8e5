<script lang="ts">
  import type { Failure } from '#shared/errors.ts';
  import FormPanel from '../forms/FormPanel.svelte';
  import SshConfigField from '../forms/SshConfigField.svelte';
  import { go } from '../navigation/routes.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { takeFocus } from '../ui/focus.ts';
  import TextField from '../ui/TextField.svelte';
  import { errorsByField } from './field-errors.ts';

  const client = useClient();
  let folder = $state('');
  let sshConfig = $state('');
  let name = $state('');
  let needsName = $state(false);
  let opening = $state(false);
  let failure = $state<Failure | null>(null);
  const errors = $derived(errorsByField(failure));

  async function open(): Promise<void> {
    opening = true;
    failure = await client.act('openMirror', {
      folder: folder.trim(),
      name: name.trim() || undefined,
      sshConfig: sshConfig.trim() || undefined,
    });
    opening = false;
    needsName ||= Boolean(errors.name);
    if (!failure) go('overview');
  }
</script>

<svelte:head><title>Open an existing mirror · Lifeboat</title></svelte:head>

<div class="screen">
  <div>
    <h1 tabindex="-1" {@attach takeFocus}>Open an existing mirror</h1>
    <p class="lead muted">
      A mirror’s folder holds all that Lifeboat needs. Bring one from another computer and it comes back under
      its own name.
    </p>
  </div>
  <FormPanel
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
    {#if needsName}
      <TextField
        label="A name for it here"
        hint="Its folder is not renamed."
        placeholder="film-usb"
        bind:value={name}
        error={errors.name && forWindow(errors.name)}
      />
    {/if}
    <SshConfigField bind:value={sshConfig} error={errors.sshConfig} />
    {#if failure && !errors.folder && !errors.name && !errors.sshConfig}
      <Callout tone="danger" title="The mirror was not opened" message={failure.message} urgent />
    {/if}
  </FormPanel>
</div>

<style>
  .screen {
    display: grid;
    grid-template-columns: minmax(190px, 1fr) minmax(0, 2.6fr);
    gap: 36px;
    padding-top: 8px;
  }

  .lead {
    margin-top: 10px;
  }

  @media (width < 700px) {
    .screen {
      grid-template-columns: minmax(0, 1fr);
      gap: 18px;
    }
  }
</style>
