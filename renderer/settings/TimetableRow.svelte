<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { DAY_NAMES } from '#shared/timetable.ts';
  import { lengthNote, mistakeIn, type Row } from './timetable.ts';

  interface Props {
    row: Row;
    label: string;
    /** Saving was refused, so a mistake is no longer just unfinished typing. */
    refused: boolean;
    onchange: (change: Partial<Row>) => void;
    onremove: () => void;
  }

  const { row, label, refused, onchange, onremove }: Props = $props();
  const id = $props.id();
  const mistake = $derived(refused ? mistakeIn(row) : undefined);
  const note = $derived(mistake ?? lengthNote(row));
  const control = $derived({ class: 'control', 'aria-describedby': note ? id : undefined });

  function toggle(day: number): void {
    onchange({
      days: row.days.includes(day) ? row.days.filter((other) => other !== day) : [...row.days, day],
    });
  }
</script>

<div class="row" role="group" aria-label={label}>
  <div class="controls">
    <div class="days">
      {#each DAY_NAMES as name, day (name)}
        <label>
          <input
            type="checkbox"
            aria-label={name}
            aria-invalid={refused && row.days.length === 0}
            checked={row.days.includes(day)}
            onchange={() => toggle(day)}
          />
          <span aria-hidden="true">{name.slice(0, 2)}</span>
        </label>
      {/each}
    </div>
    <div class="times">
      {#each ['from', 'to'] as const as end (end)}
        {#if end === 'to'}<span class="muted" aria-hidden="true">–</span>{/if}
        <input
          {...control}
          type="time"
          aria-label={end === 'from' ? 'From' : 'Until'}
          aria-invalid={refused && !row[end]}
          bind:value={() => row[end], (time) => onchange({ [end]: time })}
        />
      {/each}
    </div>
    {#if row.rate !== undefined}
      <div class="times">
        <input
          {...control}
          style:width="68px"
          aria-label="Bytes a second"
          aria-invalid={!!mistake && row.days.length > 0 && !!row.from && !!row.to}
          autocomplete="off"
          spellcheck="false"
          bind:value={() => row.rate, (rate) => onchange({ rate })}
        /><span class="muted" aria-hidden="true">/s</span>
      </div>
    {/if}
  </div>
  <button type="button" aria-label="Remove" onclick={onremove}><X size={16} aria-hidden="true" /></button>
  {#if note}<p {id} class={mistake ? 'mistake' : 'muted'} role={mistake && 'alert'}>{note}</p>{/if}
</div>

<style>
  .row {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: start;
    gap: 4px;
    padding: 8px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  .controls,
  .days,
  .times {
    display: flex;
    align-items: center;
    gap: 3px;
  }

  .controls {
    flex-wrap: wrap;
    gap: 8px 10px;
  }

  .times input {
    width: auto;
    padding-inline: 7px;
  }

  label {
    display: grid;
  }

  label > * {
    grid-area: 1 / 1;
    width: 30px;
    height: 38px;
  }

  label input {
    opacity: 0;
    cursor: pointer;
  }

  label span {
    display: grid;
    place-items: center;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: var(--surface);
    font-size: 12.5px;
  }

  :checked + span {
    border-color: transparent;
    background: var(--action);
    color: var(--on-action);
    font-weight: 600;
    forced-color-adjust: none;
  }

  label :focus-visible + span {
    outline: 2px solid var(--sea);
    outline-offset: 1px;
  }

  button {
    display: grid;
    place-items: center;
    width: 30px;
    height: 38px;
    border: 0;
    border-radius: 7px;
    background: none;
    cursor: pointer;
  }

  button:hover {
    background: var(--line);
  }

  p {
    font-size: 13px;
  }

  .mistake {
    color: var(--tone);
    font-weight: 500;
  }
</style>
