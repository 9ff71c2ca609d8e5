<!-- @component The copy's folders by size, hatched where the server has lost them. The list beneath says the same. -->
<script lang="ts">
  import type { Region } from '#shared/api/mirror.ts';
  import { printable } from '#shared/format.ts';
  import { describeLoss, layTiles, type Measure, nameOf } from './tiles.ts';

  const {
    region,
    measure,
    onenter,
  }: { region: Region; measure: Measure; onenter: (path: string[]) => void } = $props();
  const HEIGHT = 320;
  let width = $state(0);
  const tiles = $derived(layTiles(region, measure, width, HEIGHT));
</script>

<div
  class="map"
  role="img"
  aria-label="Map of the copy: {describeLoss(region, measure)}"
  data-tone="danger"
  style:height="{HEIGHT}px"
  bind:clientWidth={width}
>
  {#each tiles as tile, index (index)}
    {const name = $derived(printable(nameOf(tile.region)))}
    {const loss = $derived(describeLoss(tile.region, measure))}
    <!-- For the pointer alone: the list's buttons take the keyboard to the same folders. -->
    <div
      role="presentation"
      class={['tile', { group: tile.group, folder: tile.path.length > 0, lost: tile.region.lostFiles > 0 }]}
      title="{name}: {loss}"
      style:left="{tile.left}px"
      style:top="{tile.top}px"
      style:width="{tile.width}px"
      style:height="{tile.height}px"
      onclick={() => onenter(tile.path)}
    >
      {#if !tile.group && tile.region.lostFiles > 0}
        <div class="hatch" style:width="max(4px, {tile.lostShare * 100}%)"></div>
      {/if}
      {#if tile.width > 56 && tile.height > 28}
        <p>
          <bdi>{name}</bdi>
          {#if tile.group || tile.height > 50}<span>{loss}</span>{/if}
        </p>
      {/if}
    </div>
  {/each}
</div>

<style>
  .map {
    position: relative;
    overflow: hidden;
    font-size: 12px;
    line-height: 16px;
    forced-color-adjust: none;
  }

  .tile {
    --fill: color-mix(in srgb, var(--sea) 16%, var(--surface));
    position: absolute;
    overflow: hidden;
    border-radius: 5px;
    background: var(--fill);
    color: var(--ink);
  }

  .folder {
    cursor: zoom-in;
  }

  .hatch {
    position: absolute;
    height: 100%;
    background: var(--hatch);
  }

  p {
    position: relative;
    display: grid;
    width: fit-content;
    max-width: calc(100% - 8px);
    margin: 4px;
    padding: 2px 5px;
    border-radius: 4px;
  }

  p > * {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  bdi {
    font-weight: 600;
  }

  .lost p {
    background: var(--surface);
  }

  .lost span {
    color: var(--tone);
    font-weight: 560;
  }

  .group {
    background: none;
  }

  .group p {
    display: flex;
    gap: 8px;
    margin: 0;
    padding-inline: 1px;
  }
</style>
