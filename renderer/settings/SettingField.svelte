<script lang="ts">
  import PatternsField from '../add/PatternsField.svelte';
  import TransportField from '../add/TransportField.svelte';
  import TextField from '../ui/TextField.svelte';
  import type { FieldSpec } from './fields.ts';
  import TimetableField from './TimetableField.svelte';

  let { spec, value = $bindable(), error }: { spec: FieldSpec; value: string; error?: string } = $props();
  const { label, hint, control } = $derived(spec);
  const id = $props.id();
</script>

<div class={{ wide: control !== 'short' }}>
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
</div>

<style>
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
