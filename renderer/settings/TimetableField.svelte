<!-- @component Rows of days and hours, each with a rate if `withRates`. Its value is the text that `lifeboat set` takes. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { tick } from 'svelte';
  import { printable } from '#shared/format.ts';
  import Button from '../ui/Button.svelte';
  import { mistakeIn, readRows, type Row, writeRows } from './timetable.ts';
  import TimetableRow from './TimetableRow.svelte';

  interface Props {
    value: string;
    label: string;
    hint: string;
    error?: string;
    withRates: boolean;
  }

  const WORKING_HOURS: Row = { days: [0, 1, 2, 3, 4], from: '09:00', to: '18:00' };

  let { value = $bindable(), label, hint, error, withRates }: Props = $props();
  const id = $props.id();
  let field: HTMLElement;
  // A half-filled row cannot be read back from its text.
  let edited = $state.raw<{ text: string; rows: Row[] }>();
  const rows = $derived(edited?.text === value ? edited.rows : readRows(value));

  function change(changed: Row[]): void {
    edited = { text: writeRows(changed), rows: changed };
    value = edited.text;
  }

  async function add(): Promise<void> {
    change([...rows, withRates ? { ...WORKING_HOURS, rate: '200K' } : WORKING_HOURS]);
    await tick();
    [...field.querySelectorAll('[role="group"]')].at(-1)?.querySelector('input')?.focus();
  }

  function remove(index: number): void {
    change(rows.toSpliced(index, 1));
    field.querySelector<HTMLElement>('.actions button')?.focus();
  }
</script>

<fieldset bind:this={field} aria-describedby={id} data-tone="danger">
  <legend>{label}</legend>
  <p {id} class="muted">{hint}</p>
  {#each rows as row, index (index)}
    <TimetableRow
      {row}
      label="Row {index + 1}"
      refused={!!error}
      onchange={(changes) => change(rows.with(index, { ...row, ...changes }))}
      onremove={() => remove(index)}
    />
  {/each}
  {#if error && !rows.some(mistakeIn)}
    <!-- svelte-ignore a11y_role_supports_aria_props -->
    <p class="error" role="alert" tabindex="-1" aria-invalid="true">{printable(error)}</p>
  {/if}
  <div class="actions">
    <Button icon={Plus} onclick={add}>{withRates ? 'Add a timed limit' : 'Add quiet hours'}</Button>
  </div>
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 8px;
    min-width: 0;
    padding: 0;
    border: 0;
  }

  legend {
    margin-bottom: 3px;
    padding: 0;
    font-weight: 600;
  }

  p {
    font-size: 13px;
    overflow-wrap: anywhere;
  }

  .error {
    color: var(--tone);
    font-weight: 500;
  }
</style>
