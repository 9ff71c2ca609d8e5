<script lang="ts">
  import type { CallInput, CallOutput, Result } from '#shared/api.ts';
  import { plural } from '#shared/format.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import Field from '../ui/Field.svelte';
  import PathList from '../ui/PathList.svelte';
  import TextField from '../ui/TextField.svelte';

  const { name, onread }: { name: string; onread: () => void } = $props();
  const client = useClient();
  let folder = $state('');
  let by = $state<CallInput<'saveSheets'>['by']>('whole');
  let saving = $state(false);
  let result = $state.raw<Result<CallOutput<'saveSheets'>>>();

  async function save(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    saving = true;
    result = await client.call('saveSheets', { name, folder: folder.trim(), by });
    saving = false;
    // Saving first takes in the answers of the sheets that it replaces.
    onread();
  }
</script>

<form onsubmit={save}>
  <TextField
    label="Folder for the sheets"
    hint="A filled-in sheet of the same name is read first, and kept as a .bak file."
    placeholder="~/Recovery sheets"
    picks="folder"
    required
    bind:value={folder}
    error={result?.ok === false ? forWindow(result.failure.message) : undefined}
  />
  <Field label="Split" hint="So that each person gets only the files that they know.">
    {#snippet children(attributes)}
      <select {...attributes} bind:value={by}>
        <option value="whole">One sheet for everything</option>
        <option value="folder">One sheet for each folder</option>
        <option value="owner">One sheet for each owner</option>
      </select>
    {/snippet}
  </Field>
  <div class="actions"><Button submit disabled={saving}>Save the sheets</Button></div>
  {#if result?.ok}
    {const { first, count } = $derived(result.value)}
    <Callout tone="good" title="{plural(count, 'sheet')} saved" urgent>
      <PathList
        rows={first.map(({ file, undecided }) => ({ path: file, note: `${undecided} to decide` }))}
        total={count}
      />
    </Callout>
  {/if}
</form>
