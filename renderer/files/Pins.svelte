<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { SnapshotInfo } from '#shared/reports.ts';
  import Button from '../ui/Button.svelte';
  import Modal from '../ui/Modal.svelte';
  import Name from '../ui/Name.svelte';
  import { moment } from '../ui/time.ts';

  interface Props {
    snapshots: SnapshotInfo[];
    onbrowse: (id: string) => void;
    onrelease: (id: string) => void;
  }

  const { snapshots, onbrowse, onrelease }: Props = $props();
  const pinned = $derived(snapshots.filter(({ pins }) => pins.length > 0));
  let releasing = $state<string>();

  function release(id: string): void {
    onrelease(id);
    releasing = undefined;
  }
</script>

{#if pinned.length > 0}
  <section class="panel" aria-label="Pinned snapshots">
    <h2>Pinned snapshots</h2>
    <p class="muted">History thins out with age. A pinned snapshot is kept whole.</p>
    <ul>
      {#each pinned as { id, takenAt, files, pins, pinnedBytes } (id)}
        <li>
          <div>
            <strong>{moment(takenAt)} · {id}</strong>
            <p>
              Keeps {plural(files, 'file')}, with {formatBytes(pinnedBytes ?? 0)} that the newest copy no longer
              has.
            </p>
            {#each pins as { reason, until }, index (index)}
              <p class="muted"><Name text={reason} /> {until ? `Until ${moment(until)}.` : ''}</p>
            {/each}
          </div>
          <Button onclick={() => onbrowse(id)}>Browse</Button>
          <Button onclick={() => (releasing = id)}>Release…</Button>
        </li>
      {/each}
    </ul>
  </section>
{/if}

{#if releasing}
  {const id = $derived(releasing)}
  <Modal title="Release snapshot {id}?" onclose={() => (releasing = undefined)}>
    <p>
      It can then be thinned out like any other, with the files that only it keeps. The newest copy is not
      affected.
    </p>
    <div class="actions">
      <Button onclick={() => (releasing = undefined)}>Keep it pinned</Button>
      <Button primary onclick={() => release(id)}>Release</Button>
    </div>
  </Modal>
{/if}

<style>
  section {
    padding: 16px 16px 4px;
  }

  h2 {
    font-size: 16px;
  }

  ul {
    margin-top: 12px;
  }

  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px;
    padding-block: 12px;
    border-top: 1px solid var(--line);
  }

  li div {
    flex: 1 1 240px;
  }
</style>
