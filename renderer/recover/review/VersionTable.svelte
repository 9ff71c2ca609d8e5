<script lang="ts">
  import { formatBytes, formatCount } from '#shared/format.ts';
  import type { PlanRow } from '#shared/reconcile.ts';
  import Name from '../../ui/Name.svelte';
  import { moment } from '../../ui/time.ts';

  const TREES = { mirror: 'Mirror', server: 'Server', base: 'Base' } as const;
  const { row }: { row: PlanRow } = $props();
  const trees = $derived(
    row.base ? (['mirror', 'server', 'base'] as const) : (['mirror', 'server'] as const),
  );
  const newer = $derived.by(() => {
    const lead = Date.parse(row.server?.modifiedAt ?? '') - Date.parse(row.mirror?.modifiedAt ?? '');
    return Math.abs(lead) >= 1000 && (lead > 0 ? 'server' : 'mirror');
  });
</script>

<table>
  <thead>
    <tr class="muted">
      <th scope="col">Version</th><th scope="col">Size</th><th scope="col">Modified</th><th scope="col">
        Owner
      </th>
    </tr>
  </thead>
  <tbody>
    {#each trees as tree (tree)}
      {const version = $derived(row[tree])}
      <tr>
        <th scope="row">{TREES[tree]}</th>
        {#if version}
          <td title="{formatCount(version.size)} bytes">
            {version.kind === 'file' ? formatBytes(version.size) : `A ${version.kind}`}
          </td>
          <td title={version.modifiedAt}>
            {moment(version.modifiedAt)}
            {#if tree === newer}<b>newer</b>{/if}
          </td>
          <td><Name text={version.owner} /></td>
        {:else}
          <td class="muted" colspan="3">Not there</td>
        {/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: min(100%, 640px);
    border-collapse: collapse;
    table-layout: fixed;
    font-size: 13px;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    padding: 1px 10px 1px 0;
    text-align: left;
  }

  th {
    font-weight: 600;
  }

  thead th {
    font-weight: 400;
  }

  thead th:nth-child(3) {
    width: 46%;
  }

  b {
    color: var(--sea);
    font-weight: 600;
  }
</style>
