<!-- @component Asks the file manager to show something. With no desktop, it offers the path instead. -->
<script lang="ts">
  import FolderOpen from '@lucide/svelte/icons/folder-open';
  import type { CallInput, CallOutput, Result } from '#shared/api.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { copyText } from '../ui/copy.ts';
  import Name from '../ui/Name.svelte';

  const { input }: { input: CallInput<'showInFolder'> } = $props();
  const client = useClient();
  let result = $state.raw<Result<CallOutput<'showInFolder'>>>();
  let copying = $state('Copy the path');

  function copy(path: string): void {
    copying = copyText(path) ? 'Copied' : 'Select it to copy it';
  }
</script>

<Button icon={FolderOpen} onclick={async () => (result = await client.call('showInFolder', input))}>
  Show in folder
</Button>
{#if result?.ok === false}
  <p role="alert"><Name text={result.failure.message} /></p>
{:else if result && !result.value.shown}
  {const path = $derived(result.value.path)}
  <p role="status">
    No file manager can be opened from here. It is at <code><Name text={path} /></code>
    <button type="button" onclick={() => copy(path)}>{copying}</button>
  </p>
{/if}

<style>
  p {
    flex-basis: 100%;
    order: 1;
    font-size: 13px;
  }

  code {
    user-select: all;
  }

  button {
    padding: 2px 0;
    border: 0;
    background: none;
    color: var(--sea);
    text-decoration: underline;
    text-underline-offset: 3px;
    cursor: pointer;
  }
</style>
