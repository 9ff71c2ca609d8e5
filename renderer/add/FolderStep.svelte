<script lang="ts">
  import { onMount } from 'svelte';
  import type { ServerFolder } from '#shared/api/setup.ts';
  import Button from '../ui/Button.svelte';
  import Field from '../ui/Field.svelte';
  import { errorsByField } from './field-errors.ts';
  import type { Flow } from './flow.svelte.ts';
  import FolderList from './FolderList.svelte';
  import KeyOffer from './KeyOffer.svelte';
  import StepForm from './StepForm.svelte';

  const { flow }: { flow: Flow } = $props();
  const draft = $derived(flow.draft);
  const error = $derived(errorsByField(flow.failure).source);
  let folder = $state.raw<ServerFolder | null>(null);

  async function browse(path: string): Promise<ServerFolder | undefined> {
    const typed = draft.path;
    const found = await flow.call('browseServer', { path }, 'Looking…');
    if (!found) return undefined;
    folder = found;
    // Whatever was typed meanwhile is newer.
    if (draft.path === typed) draft.path = found.path;
    return found;
  }

  async function choose(): Promise<void> {
    if (draft.path === folder?.path || (await browse(draft.path))) flow.goTo('Leave out');
  }

  function browseOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    void browse(draft.path);
  }

  onMount(() => void browse(draft.path));
</script>

<StepForm {flow} title="Which folder?" action="Mirror this folder" explained={error} onsubmit={choose}>
  <KeyOffer setupId={flow.setupId} />
  <Field label="Folder on the server" hint="Type a path, or open folders below." {error}>
    {#snippet children(attributes)}
      <input {...attributes} bind:value={draft.path} onkeydown={browseOnEnter} spellcheck="false" />
      <Button onclick={() => browse(draft.path)}>Go</Button>
    {/snippet}
  </Field>
  <FolderList {folder} onopen={browse} />
</StepForm>
