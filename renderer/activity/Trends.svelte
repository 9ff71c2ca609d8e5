<script lang="ts">
  import { formatBytes, formatCount, formatDuration } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { Query } from '../ui/query.svelte.ts';
  import { moment } from '../ui/time.ts';
  import Plot from './Plot.svelte';

  const { name, revision }: { name: string; revision: string } = $props();
  const client = useClient();
  let days = $state(30);
  const chart = new Query(() => (void revision, client.call('chartRuns', { name, days: days || undefined })));
  const periods = $derived(chart.value?.periods ?? []);
  const each = $derived(formatDuration(chart.value?.periodSeconds ?? 0).replace(/^1 /, ''));
  const starts = $derived(periods.map(({ start }) => start));
  const moved = $derived(periods.reduce((total, { wireBytes }) => total + wireBytes, 0));
</script>

{#if periods.length > 0}
  <section class="panel" aria-label="Over time">
    <Plot
      title="Size of the tree"
      headline="{formatBytes(periods.at(-1)?.treeBytes ?? 0)} now"
      mark="line"
      values={periods.map(({ treeBytes }) => treeBytes)}
      {starts}
    />
    <Plot
      title="Moved over the link, each {each}"
      headline="{formatBytes(moved)} in all"
      mark="bars"
      values={periods.map(({ wireBytes }) => wireBytes)}
      {starts}
    />
    <details>
      <summary>Show as a table</summary>
      <table>
        <thead>
          <tr><th>From</th><th>Syncs</th><th>Size of the tree</th><th>Moved over the link</th></tr>
        </thead>
        <tbody>
          {#each periods.filter(({ syncs, wireBytes }) => syncs + wireBytes > 0) as period (period.start)}
            <tr>
              <th scope="row">{moment(period.start)}</th>
              <td>{formatCount(period.syncs)}</td>
              <td>{period.treeBytes === null ? 'No copy' : formatBytes(period.treeBytes)}</td>
              <td>{formatBytes(period.wireBytes)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </details>
    <select aria-label="Time shown" bind:value={days}>
      <option value={1}>Last 24 hours</option>
      <option value={30}>Last 30 days</option>
      <option value={0}>All time</option>
    </select>
  </section>
{/if}

<style>
  section {
    position: relative;
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 12px 32px;
    padding: 16px 16px 12px;
    font-size: 13px;
  }

  details {
    grid-area: 2 / 1 / auto / -1;
  }

  summary {
    width: fit-content;
    padding-block: 3px;
    color: var(--sea);
    cursor: pointer;
  }

  select {
    position: absolute;
    grid-area: 2 / 2;
    top: 0;
    right: 16px;
    padding: 3px 6px;
    border: 1px solid var(--edge);
    border-radius: 7px;
    background: var(--surface);
  }

  table {
    width: 100%;
    margin-top: 8px;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
    text-align: right;
  }

  tbody tr {
    border-top: 1px solid var(--line);
  }

  th {
    padding-block: 4px;
    font-weight: 560;
  }

  th:first-child {
    text-align: left;
  }
</style>
