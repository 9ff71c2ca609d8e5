<!-- @component The other keys, each also a button, and what the last one did. -->
<script lang="ts">
  import type { ReviewRow } from '#shared/api/review.ts';
  import { printable } from '#shared/format.ts';
  import { nameOf } from '../../ui/paths.ts';
  import Key from './Key.svelte';
  import type { Queue } from './queue.svelte.ts';

  const { queue, rowAt }: { queue: Queue; rowAt: (index: number) => ReviewRow | undefined } = $props();
  const { notice } = $derived(queue);
  const about = $derived(rowAt(notice?.index ?? -1));
  const commands: [key: string, label: string, act: () => void][] = [
    ['U', 'Undo', () => queue.undo()],
    ['X', 'Clear', () => queue.decide(null)],
    ['N', 'Skip', () => queue.skip()],
    ['J', 'Down', () => queue.move(1)],
    ['K', 'Up', () => queue.move(-1)],
    ['F', 'Whole folder…', () => queue.askBulk('folder')],
    ['A', 'Whole list…', () => queue.askBulk('filter')],
  ];
</script>

<div>
  {#each commands as [key, label, act] (key)}
    <button aria-keyshortcuts={key} onclick={act}><Key name={key} /> {label}</button>
  {/each}
  <p role="status" data-tone={notice?.warns ? 'danger' : undefined}>
    {about ? `${printable(nameOf(about.path))}: ` : ''}{notice?.words}
  </p>
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    column-gap: 14px;
    margin-top: 4px;
    font-size: 13px;
  }

  button {
    height: 30px;
    padding: 0;
    border: 0;
    background: none;
    cursor: pointer;
  }

  button:hover {
    color: var(--sea);
  }

  p {
    flex: 1 1 320px;
    min-height: 20px;
    color: var(--tone, var(--muted));
    font-weight: 560;
    overflow-wrap: anywhere;
    text-align: right;
  }
</style>
