<!-- @component The three answers, always in the same place and always in sight. A double click answers once. -->
<script lang="ts">
  import type { ReviewRow } from '#shared/api/review.ts';
  import { DECISIONS } from '#shared/reconcile.ts';
  import Commands from './Commands.svelte';
  import Key from './Key.svelte';
  import { DECISION_KEYS } from './keys.ts';
  import type { Queue } from './queue.svelte.ts';
  import { CHOICES, effectOf } from './wording.ts';

  interface Props {
    queue: Queue;
    row: ReviewRow | undefined;
    rowAt: (index: number) => ReviewRow | undefined;
  }

  const { queue, row, rowAt }: Props = $props();
  const mark = $derived(row && queue.listing.mark(queue.chosen));
</script>

<footer>
  <div class="choices" role="group" aria-label="Decision">
    {#each DECISIONS as decision (decision)}
      <button
        data-tone={decision === 'mirror' && mark?.removes ? 'danger' : undefined}
        aria-keyshortcuts={DECISION_KEYS[decision]}
        aria-pressed={mark?.decision === decision}
        aria-disabled={!mark || (decision === 'merged' && !mark.canMerge)}
        onclick={(event) => event.detail < 2 && queue.decide(decision)}
        onkeydown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
      >
        <Key name={DECISION_KEYS[decision]} />
        <b>{CHOICES[decision]}</b>
        <span>{row && effectOf(row, decision)}</span>
      </button>
    {/each}
  </div>
  <Commands {queue} {rowAt} />
</footer>

<style>
  footer {
    position: sticky;
    bottom: 0;
    padding: 10px 16px 6px;
    border-top: 1px solid var(--line);
    border-radius: 0 0 var(--radius) var(--radius);
    background: var(--surface);
  }

  .choices {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 8px;
  }

  button {
    display: grid;
    grid-template: auto 1fr / auto minmax(0, 1fr);
    align-items: start;
    column-gap: 9px;
    min-height: 56px;
    padding: 7px 12px;
    border: 1px solid var(--tone, var(--edge));
    border-radius: var(--radius-small);
    background: var(--wash, var(--surface));
    text-align: left;
    cursor: pointer;
  }

  button:hover {
    border-color: var(--tone, var(--sea));
  }

  [aria-pressed='true'] {
    box-shadow: inset 0 0 0 2px var(--tone, var(--sea));
  }

  [aria-disabled='true'] {
    opacity: 0.5;
    cursor: default;
  }

  b {
    font-weight: 620;
  }

  span {
    grid-column: 2;
    color: var(--tone, var(--muted));
    font-size: 13px;
  }
</style>
