<!-- @component The time of the disaster: the newest copy may have accepted it. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { FleetView } from '#shared/fleet.ts';
  import Button from '../ui/Button.svelte';
  import type { Reading } from './reading.svelte.ts';
  import { zonedMoment } from './wording.ts';

  const { reading, view }: { reading: Reading; view: FleetView } = $props();
  const id = $props.id();
  let typed = $state(untrack(() => (reading.before ? asTyped(Date.parse(reading.before)) : '')));
  let isAhead = $state(false);
  const isUnmet = $derived(!reading.isRunning && (reading.before ?? null) !== view.before);

  function asTyped(time: number): string {
    return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }

  function rank(): void {
    const time = typed ? new Date(typed) : undefined;
    // A year of more than four digits is no date at all.
    isAhead = time !== undefined && !(time.getTime() <= reading.now);
    if (isAhead) return;
    reading.before = time?.toISOString();
    void reading.read();
  }
</script>

<form data-tone="danger" onsubmit={(event) => (event.preventDefault(), rank())}>
  <label for={id}>Before the disaster</label>
  <input
    {id}
    class="control"
    type="datetime-local"
    aria-describedby="{id}-note"
    aria-invalid={isAhead}
    bind:value={typed}
  />
  <Button submit>Rank as of then</Button>
  {#if view.before}<Button onclick={() => ((typed = ''), rank())}>Rank as of now</Button>{/if}
  <p id="{id}-note" class={isAhead || isUnmet ? 'error' : 'muted'} role="status">
    {#if isAhead}That time has not come yet. Give the time when the trouble began.
    {:else if isUnmet}The ranking below does not yet follow the time that you gave.
    {:else if view.before}
      Ranked by what each copy held before {zonedMoment(view.before)}. Verdicts and ages in the list are
      today’s.
    {:else}The newest copy may have accepted a disaster. If there was one, give the time when it began.{/if}
  </p>
</form>

<style>
  form {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 5px 8px;
  }

  label {
    margin-right: 4px;
    font-weight: 600;
  }

  input {
    width: auto;
  }

  p {
    flex-basis: 100%;
    font-size: 13px;
  }

  .error {
    color: var(--tone);
    font-weight: 500;
  }
</style>
