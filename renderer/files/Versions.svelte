<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { PathVersion } from '#shared/reports.ts';
  import { moment } from '../ui/time.ts';

  interface Props {
    versions: PathVersion[];
    chosen: PathVersion | undefined;
    onchoose: (snapshot: string) => void;
  }

  const { versions, chosen, onchoose }: Props = $props();
  const id = $props.id();
  const count = $derived(versions.filter(({ kind }) => kind !== 'deleted').length);
</script>

<p id="{id}-count" class="muted">
  {plural(count, 'version')}{chosen || count === 0 ? '' : ', none as old as this snapshot'}
</p>
<div role="radiogroup" aria-labelledby="{id}-count">
  {#each versions as version (version.snapshot)}
    <label>
      <input
        type="radio"
        name={id}
        checked={version === chosen}
        onchange={() => onchoose(version.snapshot)}
      />
      <span class="when">{moment(version.takenAt)} <span class="muted">{version.snapshot}</span></span>
      <span class="muted">
        {version.size !== null ? formatBytes(version.size) : version.kind === 'link' ? 'Link' : 'Removed'}
      </span>
    </label>
  {/each}
</div>

<style>
  p {
    margin-block: -8px -4px;
    font-size: 13px;
  }

  div {
    flex: 1;
    min-height: 68px;
    margin-inline: -8px;
    overflow-y: auto;
  }

  label {
    display: flex;
    align-items: center;
    gap: 9px;
    padding: 6px 8px;
    border-radius: 7px;
    font-variant-numeric: tabular-nums;
    cursor: pointer;
  }

  label:hover,
  label:has(:checked) {
    background: var(--sunken);
  }

  input {
    accent-color: var(--sea);
  }

  .when {
    flex: 1;
  }

  span.muted {
    font-size: 13px;
  }
</style>
