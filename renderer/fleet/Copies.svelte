<!-- @component Every copy, by mirror and best first, a page at a time. -->
<script lang="ts">
  import type { FleetCopy, FleetView } from '#shared/fleet.ts';
  import { formatCount } from '#shared/format.ts';
  import Button from '../ui/Button.svelte';
  import Name from '../ui/Name.svelte';
  import Panel from '../ui/Panel.svelte';
  import { verdictAfter } from './ageing.ts';
  import CopyRow from './CopyRow.svelte';
  import type { Reading } from './reading.svelte.ts';

  const PAGE_ROWS = 50;
  const COLUMNS = ['Machine', 'Verdict', 'Age', 'Last verify', 'Last drill', 'Disk', 'Key', 'Version'];
  const KINDS = {
    'All copies': () => true,
    'Not good': (copy) =>
      !['fresh', 'retired'].includes(verdictAfter(copy, reading.seconds)) || !!copy.offer?.flaws.length,
    'Never verified': (copy) => copy.verdict !== 'retired' && !copy.lastVerify,
    'Not known to be encrypted': (copy) => copy.verdict !== 'retired' && copy.encryption !== 'encrypted',
    'Key not known to be confined': (copy) => copy.verdict !== 'retired' && !copy.lastSync?.confined,
  } satisfies Record<string, (copy: FleetCopy) => boolean>;

  const { reading, view }: { reading: Reading; view: FleetView } = $props();
  let search = $state('');
  let kind = $state<keyof typeof KINDS>('All copies');
  let wantedPage = $state(0);

  const folded = (text: string): string => text.normalize().toLowerCase();
  const words = $derived(folded(search).split(/\s+/));
  const found = $derived(
    view.copies.filter((copy) => {
      const text = folded(`${copy.machine} ${copy.mirror} ${copy.version}`);
      return words.every((word) => text.includes(word));
    }),
  );
  const matching = $derived(found.filter(KINDS[kind]));
  const lastPage = $derived(Math.max(0, Math.ceil(matching.length / PAGE_ROWS) - 1));
  const page = $derived(Math.min(wantedPage, lastPage));
  const first = $derived(page * PAGE_ROWS);
  const rows = $derived(matching.slice(first, first + PAGE_ROWS));
</script>

<Panel title="Every copy">
  <div class="tools" oninput={() => (wantedPage = 0)}>
    <input
      class="control"
      type="search"
      aria-label="Find a machine, mirror or version"
      placeholder="Machine, mirror or version"
      bind:value={search}
    />
    <select class="control" aria-label="Show" bind:value={kind}>
      {#each Object.keys(KINDS) as name (name)}<option>{name}</option>{/each}
    </select>
    <p class="muted" role="status">
      {#if rows.length === 0}No copy matches
      {:else}{formatCount(first + 1)}–{formatCount(first + rows.length)} of {formatCount(
          matching.length,
        )}{/if}
    </p>
    {#if lastPage > 0}
      <Button disabled={page === 0} onclick={() => (wantedPage = page - 1)}>Previous</Button>
      <Button disabled={page === lastPage} onclick={() => (wantedPage = page + 1)}>Next</Button>
    {/if}
  </div>
  {#each new Set(rows.map(({ mirror }) => mirror)) as mirror (mirror)}
    <table>
      <caption><Name text={mirror} /></caption>
      <thead>
        <tr>
          {#each COLUMNS as column (column)}<th scope="col">{column}</th>{/each}
        </tr>
      </thead>
      <tbody>
        {#each rows.filter((row) => row.mirror === mirror) as copy, index (index)}<CopyRow
            {copy}
            {reading}
            before={view.before}
          />{/each}
      </tbody>
    </table>
  {/each}
</Panel>

<style>
  .tools {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  input {
    flex: 0 1 260px;
    min-width: 0;
  }

  select {
    flex: 0 1 150px;
    min-width: 0;
  }

  p {
    flex: 1;
    text-align: end;
    white-space: nowrap;
  }

  table {
    width: 100%;
    border-collapse: collapse;
    table-layout: fixed;
    font-size: 13px;
  }

  caption {
    padding-block: 4px;
    font-size: 15px;
    font-weight: 620;
    overflow-wrap: anywhere;
    text-align: start;
  }

  th {
    padding: 0 10px 6px 0;
    color: var(--muted);
    font-weight: 500;
    text-align: start;
  }

  th:first-child {
    width: 20%;
  }

  th:nth-child(2) {
    width: 16%;
  }

  th:last-child {
    width: 8%;
    padding-right: 0;
  }

  @media (width < 700px) {
    .tools {
      flex-wrap: wrap;
    }

    table {
      display: block;
      overflow-x: auto;
    }

    th {
      min-width: 110px;
    }
  }
</style>
