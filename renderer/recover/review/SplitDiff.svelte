<script lang="ts">
  import type { TextPreview } from '#shared/api/review.ts';
  import { plural } from '#shared/format.ts';
  import { printableLine } from '../../contents/printable-line.ts';
  import { type Half, splitRows } from './split.ts';

  const {
    changes,
    titles,
    onunfold,
  }: { changes: TextPreview; titles: [string, string]; onunfold: () => void } = $props();
  const rows = $derived(splitRows(changes.lines));
  const isChanged = (index: number): boolean =>
    changes.lines[index]?.kind === 'added' || changes.lines[index]?.kind === 'removed';
  /** Said up front, since some may lie below the fold. */
  const places = $derived(
    changes.lines.filter((_, index) => isChanged(index) && !isChanged(index - 1)).length,
  );
</script>

{#snippet half(line: Half | undefined, tag: 'del' | 'ins' | 'span')}
  {const tone = $derived(line && { del: 'warning', ins: 'good', span: undefined }[tag])}
  <td class="number" data-tone={tone}>{line?.number} {tone ? (tag === 'del' ? '−' : '+') : '\u00a0'}</td>
  <td data-tone={tone}>
    {#if line}
      {const [start, end] = $derived(line.differs ?? [0, 0])}
      <svelte:element this={tag} class="text">
        {printableLine(line.text.slice(0, start))}{#if end > start}<mark>
            {printableLine(line.text.slice(start, end))}
          </mark>{/if}{printableLine(line.text.slice(end))}
      </svelte:element>
    {/if}
  </td>
{/snippet}

<table aria-label="{titles[0]} and {titles[1].toLowerCase()}, line by line">
  <caption class="muted">They differ in {changes.cut ? 'at least ' : ''}{plural(places, 'place')}.</caption>
  <colgroup><col class="narrow" /><col /><col class="narrow" /><col /></colgroup>
  <thead>
    <tr>
      <th colspan="2" scope="colgroup">{titles[0]}</th><th colspan="2" scope="colgroup">{titles[1]}</th>
    </tr>
  </thead>
  <tbody>
    {#each rows as row, index (index)}
      <tr>
        {#if 'folded' in row}
          <td colspan="4"><button onclick={onunfold}>{plural(row.folded, 'unchanged line')}</button></td>
        {:else}
          {@render half(row.left, row.changed ? 'del' : 'span')}
          {@render half(row.right, row.changed ? 'ins' : 'span')}
        {/if}
      </tr>
    {/each}
  </tbody>
</table>
{#if changes.cut}<p role="note">
    <b>This is cut short:</b> there may be differences that are not shown.
  </p>{/if}

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    font-size: 13px;
  }

  .narrow {
    width: 62px;
  }

  caption {
    text-align: left;
  }

  th {
    padding-bottom: 4px;
    font-weight: 600;
    text-align: left;
  }

  td {
    padding: 0;
    background: var(--wash, var(--sunken));
    font: 12.5px/20px var(--monospace);
    vertical-align: top;
  }

  .number {
    padding-right: 7px;
    color: var(--tone, var(--muted));
    text-align: right;
    white-space: nowrap;
    user-select: none;
  }

  .number:nth-child(3) {
    border-left: 6px solid var(--surface);
  }

  .text {
    overflow-wrap: anywhere;
    tab-size: 4;
    text-decoration: none;
    white-space: break-spaces;
  }

  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--tone) 24%, var(--wash));
    color: inherit;
  }

  button {
    width: 100%;
    min-height: 24px;
    border: 0;
    background: var(--surface);
    color: var(--sea);
    cursor: pointer;
  }
</style>
