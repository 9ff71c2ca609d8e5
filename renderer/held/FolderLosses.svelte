<script lang="ts">
  import type { Region } from '#shared/api/mirror.ts';
  import { formatBytes, formatCount } from '#shared/format.ts';
  import Name from '../ui/Name.svelte';
  import { lostShare, nameOf } from './tiles.ts';

  const { region, onenter }: { region: Region; onenter: (path: string[]) => void } = $props();
</script>

<table data-tone="danger" aria-label="Losses by folder">
  <thead>
    <tr><th>Folder</th><th>Share of its files lost</th><th>Files lost</th><th>Size lost</th></tr>
  </thead>
  <tbody>
    {#each region.parts as part, index (index)}
      {const share = $derived(lostShare(part, 'files'))}
      <tr class={{ muted: share === 0 }}>
        <th scope="row">
          {#if part.kind === 'folder'}
            <button type="button" onclick={() => onenter([part.name])}><Name text={part.name} /></button>
          {:else}{nameOf(part)}{/if}
        </th>
        <td>
          <div class="share">
            <div class="bar">
              {#if share > 0}<div style:width="max(4px, {share * 100}%)"></div>{/if}
            </div>
            <span>{share > 0 && share < 0.01 ? '<1' : Math.floor(share * 100)}%</span>
          </div>
        </td>
        <td>{formatCount(part.lostFiles)} of {formatCount(part.files)}</td>
        <td>{share > 0 ? formatBytes(part.lostBytes) : '—'}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 5px 0;
    font-weight: inherit;
    text-align: left;
  }

  thead {
    color: var(--muted);
    font-size: 12.5px;
  }

  tbody tr {
    border-top: 1px solid var(--line);
  }

  tr > :nth-child(n + 3) {
    width: 17%;
    text-align: right;
  }

  tr > :nth-child(2) {
    width: 30%;
  }

  button {
    min-height: 24px;
    padding: 0;
    border: 0;
    background: none;
    color: var(--sea);
    font-weight: 560;
    text-align: left;
    cursor: pointer;
  }

  button:hover {
    text-decoration: underline;
  }

  .share {
    display: grid;
    grid-template-columns: 1fr 44px;
    align-items: center;
    text-align: right;
  }

  .bar {
    display: flex;
    height: 10px;
    overflow: hidden;
    border-radius: 3px;
    background: color-mix(in srgb, var(--sea) 16%, var(--surface));
    forced-color-adjust: none;
  }

  .bar div {
    background: var(--tone);
  }
</style>
