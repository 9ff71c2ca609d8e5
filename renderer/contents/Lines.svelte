<script lang="ts">
  import type { TextLine } from '#shared/api/files.ts';
  import { printableLine } from './printable-line.ts';

  const { lines }: { lines: TextLine[] } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<div class="lines" role="group" aria-label="Text" tabindex="0">
  {#each lines as { kind, number, text }, index (index)}
    <div
      class="line {kind}"
      data-tone={kind === 'added' ? 'good' : kind === 'removed' ? 'danger' : undefined}
    >
      <span class="number">{number ?? '⋯'}</span>
      <span class="sign">{kind === 'added' ? '+' : kind === 'removed' ? '−' : ''}</span>
      <svelte:element this={kind === 'added' ? 'ins' : kind === 'removed' ? 'del' : 'span'} class="text">
        {printableLine(text)}
      </svelte:element>
    </div>
  {/each}
</div>

<style>
  .lines {
    max-height: 380px;
    padding-block: 8px;
    overflow-y: auto;
    border-radius: var(--radius-small);
    background: var(--sunken);
    font: 12.5px/20px var(--monospace);
  }

  .line {
    display: grid;
    grid-template-columns: 56px 26px minmax(0, 1fr);
    padding-right: 12px;
  }

  .line[data-tone] {
    background: var(--wash);
  }

  .number {
    color: var(--muted);
    text-align: right;
    user-select: none;
  }

  .sign {
    color: var(--tone);
    font-weight: 700;
    text-align: center;
    user-select: none;
  }

  .text {
    overflow-wrap: anywhere;
    tab-size: 4;
    text-decoration: none;
    white-space: pre-wrap;
  }
</style>
