<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { SnapshotInfo } from '#shared/reports.ts';
  import { moment } from '../files/wording.ts';
  import Field from '../ui/Field.svelte';

  interface Props {
    value: string;
    label: string;
    hint: string;
    snapshots: SnapshotInfo[];
    held?: string | undefined;
  }

  let { value = $bindable(), label, hint, snapshots, held }: Props = $props();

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
    </select>
  {/snippet}
</Field>
