<script lang="ts">
  import type { Result } from '#shared/api.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Disclosure from '../ui/Disclosure.svelte';
  import Name from '../ui/Name.svelte';
  import TextField from '../ui/TextField.svelte';

  const { report, jobId }: { report: string; jobId: string } = $props();
  const client = useClient();
  let folder = $state('~');
  let saved = $state.raw<Result<string>>();

  async function save(): Promise<void> {
    saved = await client.call('saveReport', { jobId, folder: folder.trim() || '~' });
  }
</script>

<Disclosure summary="Support report">
  <p class="muted">
    Copy or save this for whoever helps you. It names servers, accounts and folders, and holds no secret.
  </p>
  <textarea
    class="control"
    aria-label="Support report"
    readonly
    rows="12"
    value={report}
    onfocus={({ currentTarget }) => currentTarget.select()}></textarea>
  <TextField
    bind:value={folder}
    label="Save it in"
    hint="A folder on the computer that runs Lifeboat. ~ is your home folder."
    placeholder="~/Desktop"
    picks="folder"
    error={saved?.ok === false ? saved.failure.message : undefined}
  />
  <div class="actions">
    <Button disabled={!!client.outage} onclick={save}>Save the report</Button>
    <p role="status">
      {#if saved?.ok}Saved as <code><Name text={saved.value} /></code>{/if}
    </p>
  </div>
</Disclosure>

<style>
  textarea {
    font-family: var(--monospace);
    font-size: 12px;
  }

  .actions {
    align-items: center;
  }
</style>
