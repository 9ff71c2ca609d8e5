<script lang="ts">
  import type { HoldMap } from '#shared/api/mirror.ts';
  import { plural } from '#shared/format.ts';
  import Name from '../ui/Name.svelte';
  import Panel from '../ui/Panel.svelte';
  import PathList from '../ui/PathList.svelte';
  import FolderLosses from './FolderLosses.svelte';
  import type { Measure } from './tiles.ts';
  import Treemap from './Treemap.svelte';

  interface Props {
    map: HoldMap;
    folder: string[];
    /** More than the map has, if the guard went by a sample or added up earlier syncs. */
    counted: number;
    onopen: (folder: string[]) => void;
  }

  const { map, folder, counted, onopen }: Props = $props();
  let measure = $state<Measure>('files');
  let trail: HTMLElement;

  function open(path: string[]): void {
    // The button that was pressed is about to go.
    trail.focus({ preventScroll: true });
    onopen(path);
  }

  const enter = (path: string[]): void => open([...folder, ...path]);
</script>

<Panel title="What the guard saw">
  <div class="bar">
    <nav aria-label="Folder on the map" tabindex="-1" bind:this={trail}>
      {#each ['Whole copy', ...folder] as name, depth (depth)}
        {#if depth === folder.length}
          <strong aria-current="location"><Name text={name} /></strong>
        {:else}
          <button type="button" onclick={() => open(folder.slice(0, depth))}><Name text={name} /></button>
          <span class="muted" aria-hidden="true">/</span>
        {/if}
      {/each}
    </nav>
    <div role="radiogroup" aria-label="Areas show">
      <label><input type="radio" name="measure" value="files" bind:group={measure} />By files</label>
      <label><input type="radio" name="measure" value="bytes" bind:group={measure} />By size</label>
    </div>
  </div>
  <div class="chart" data-tone="danger">
    <Treemap region={map.region} {measure} onenter={enter} />
    <ul class="muted">
      <li><span class="key lost"></span>Lost or harmed on the server, and kept in your copy</li>
      <li><span class="key"></span>No harm seen</li>
    </ul>
  </div>
  {#if folder.length === 0 && map.region.lostFiles < counted}
    <p class="muted">
      The guard counted {plural(counted, 'file')}. The map marks those that it knows by name and that your
      copy still has.
    </p>
  {/if}
  <FolderLosses region={map.region} onenter={enter} />
  {#if map.examples.length > 0}
    <details>
      <summary>The lost files by name</summary>
      <PathList rows={map.examples.map((path) => ({ path }))} total={map.region.lostFiles} />
    </details>
  {/if}
</Panel>

<style>
  .bar,
  .bar > *,
  label,
  ul,
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px;
  }

  .bar {
    justify-content: space-between;
  }

  [role='radiogroup'],
  ul {
    gap: 6px 18px;
    accent-color: var(--sea);
    font-size: 13px;
  }

  button,
  summary {
    padding: 0;
    border: 0;
    background: none;
    color: var(--sea);
    font-weight: 560;
    cursor: pointer;
  }

  .chart {
    --hatch: repeating-linear-gradient(
      135deg,
      color-mix(in srgb, var(--tone) 62%, var(--wash)) 0 2px,
      var(--wash) 2px 7px
    );
    display: grid;
    gap: 10px;
  }

  .key {
    width: 22px;
    height: 14px;
    border-radius: 3px;
    background: color-mix(in srgb, var(--sea) 16%, var(--surface));
    forced-color-adjust: none;
  }

  .lost {
    background: var(--hatch);
  }
</style>
