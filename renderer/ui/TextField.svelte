<script lang="ts">
  import type { PathKind } from '#shared/backend.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from './Button.svelte';
  import Field from './Field.svelte';

  interface Props {
    value: string;
    label: string;
    hint: string;
    placeholder: string;
    error?: string;
    required?: boolean;
    suggestions?: string[];
    /** Offers the system's picker, where there is one. */
    picks?: PathKind;
  }

  let {
    value = $bindable(),
    label,
    hint,
    placeholder,
    error,
    required,
    suggestions,
    picks,
  }: Props = $props();
  const { pickPath } = useClient();
  const listId = $props.id();
</script>

<Field {label} {hint} {error}>
  {#snippet children(attributes)}
    <input
      {...attributes}
      bind:value
      {placeholder}
      {required}
      list={suggestions && listId}
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
    />
    {#if suggestions}
      <datalist id={listId}>
        {#each suggestions as suggestion, index (index)}<option value={suggestion}></option>{/each}
      </datalist>
    {/if}
    {#if picks && pickPath}
      <Button onclick={async () => (value = (await pickPath(picks)) ?? value)}>Choose a {picks}…</Button>
    {/if}
  {/snippet}
</Field>
