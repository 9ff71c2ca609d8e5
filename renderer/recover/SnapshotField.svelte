<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { SnapshotInfo } from '#shared/reports.ts';
  import type { ReplacedInfo } from '#shared/restore.ts';
  import Field from '../ui/Field.svelte';
  import { moment } from '../ui/time.ts';

  interface Props {
    value: string;
    label: string;
    hint: string;
    snapshots: SnapshotInfo[];
    replaced?: ReplacedInfo[];
    held?: string | undefined;
  }

  let { value = $bindable(), label, hint, snapshots, replaced = [], held }: Props = $props();

  function describe({ id, takenAt, files, partial }: SnapshotInfo, index: number): string {
    const mark = id === held ? 'kept by the hold' : index === 0 && 'newest';
    return [moment(takenAt), plural(files, 'file'), id, mark, partial && 'partial']
      .filter(Boolean)
      .join(' · ');
  }
</script>

<Field {label} {hint}>
  {#snippet children(attributes)}
    <select {...attributes} bind:value>
      {#each snapshots as snapshot, index (snapshot.id)}
        <option value={snapshot.id}>{describe(snapshot, index)}</option>
      {/each}
      {#if replaced.length > 0}
        <optgroup label="Saved before it was replaced">
          {#each replaced as { id, takenAt, files } (id)}
            <option value={id}>Replaced on {moment(takenAt)} · {plural(files, 'file')} · {id}</option>
          {/each}
        </optgroup>
      {/if}
    </select>
  {/snippet}
</Field>
