<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import PatternsField from '../forms/PatternsField.svelte';
  import TransportField from '../forms/TransportField.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { FieldSpec } from './fields.ts';
  import TimetableField from './TimetableField.svelte';

  interface Props {
    spec: FieldSpec;
    value: string;
    error?: string;
    /** The policy sets it. */
    locked: boolean;
  }

  let { spec, value = $bindable(), error, locked }: Props = $props();
  const { label, hint, control } = $derived(spec);
  const id = $props.id();
</script>

<fieldset
  class={{ wide: control !== 'short' }}
  role={locked ? undefined : 'presentation'}
  aria-labelledby={locked ? `${id}-lock` : undefined}
  disabled={locked}
>
  {#if locked}<span id="{id}-lock" class="lock" data-tone="neutral">
      <Lock size={12} aria-hidden="true" />Managed
    </span>{/if}
  {#if control === 'patterns'}
    <PatternsField {label} {hint} {error} bind:value />
  {:else if control === 'transport'}
    <TransportField bind:value />
  {:else if control === 'hours' || control === 'rates'}
    <TimetableField {label} {hint} {error} withRates={control === 'rates'} bind:value />
  {:else if control === 'switch'}
    <label>
      <input
        type="checkbox"
        aria-describedby={id}
        bind:checked={() => value === 'on', (checked) => (value = checked ? 'on' : 'off')}
      />
      {label}
    </label>
    <p {id} class="muted">{hint}</p>
  {:else}
    <TextField
      {label}
      {hint}
      {error}
      placeholder=""
      picks={control === 'file' || control === 'folder' ? control : undefined}
      bind:value
    />
  {/if}
</fieldset>

<style>
  fieldset {
    position: relative;
    min-width: 0;
    padding: 0;
    border: 0;
  }

  fieldset:disabled :global(:is(label, legend)) {
    padding-right: 88px;
  }

  fieldset:disabled :global(.control) {
    border-color: var(--line);
    background: var(--sunken);
    opacity: 1;
  }

  fieldset:disabled :global(button) {
    opacity: 0.45;
    pointer-events: none;
  }

  .lock {
    position: absolute;
    inset: 0 0 auto auto;
    display: flex;
    align-items: center;
    gap: 4px;
    padding: 1px 8px;
    border-radius: 999px;
    background: var(--wash);
    color: var(--tone);
    font-size: 12px;
    font-weight: 560;
  }

  .wide {
    grid-column: 1 / -1;
  }

  label {
    display: flex;
    align-items: center;
    gap: 9px;
    width: fit-content;
    font-weight: 600;
    accent-color: var(--action);
  }

  p {
    margin-top: 3px;
    font-size: 13px;
  }
</style>
