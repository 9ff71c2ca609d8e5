<script lang="ts">
  import type { CallOutput, Result } from '#shared/api.ts';
  import type { SheetRemark } from '#shared/docket.ts';
  import { plural } from '#shared/format.ts';
  import type { Excerpt } from '#shared/jobs.ts';
  import { forWindow } from '../service/advice.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import TextField from '../ui/TextField.svelte';

  const { name, onread }: { name: string; onread: () => void } = $props();
  const client = useClient();
  let path = $state('');
  let reading = $state(false);
  let result = $state.raw<Result<CallOutput<'readSheets'>>>();

  async function read(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    reading = true;
    result = await client.call('readSheets', { name, path: path.trim() });
    reading = false;
    if (result.ok && 'decided' in result.value) onread();
  }
</script>

{#snippet remarks({ first, count }: Excerpt<SheetRemark>)}
  <PathList
    rows={first.map(({ file, row, message }) => ({
      path: `${file.split(/[\\/]/).at(-1)}${row === null ? '' : `, row ${row}`}`,
      note: forWindow(message),
    }))}
    total={count}
  />
{/snippet}

<form onsubmit={read}>
  <TextField
    label="Filled-in sheets"
    hint="One CSV file, or a folder of them."
    placeholder="~/Recovery sheets"
    picks="folder"
    required
    bind:value={path}
    error={result?.ok === false ? forWindow(result.failure.message) : undefined}
  />
  <div class="actions"><Button submit disabled={reading}>Read them back</Button></div>
  {#if result?.ok && 'errors' in result.value}
    <Callout
      tone="warning"
      title="{plural(result.value.errors.count, 'thing')} to correct"
      message="No decision was taken from any sheet. Correct these, and read them again."
      urgent
    >
      {@render remarks(result.value.errors)}
    </Callout>
  {:else if result?.ok && 'decided' in result.value}
    {const { decided, rows, notes } = $derived(result.value)}
    <Callout tone="good" title="{plural(decided, 'new decision')} in {plural(rows, 'row')}" urgent>
      {#if notes.count > 0}{@render remarks(notes)}{/if}
    </Callout>
  {/if}
</form>
