<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin';
  import type { Failure } from '#shared/errors.ts';
  import { takeJump } from '../navigation/jump.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import { moment } from '../ui/time.ts';
  import Browser from './Browser.svelte';
  import Edits from './Edits.svelte';
  import Pins from './Pins.svelte';

  const { status }: TabProps = $props();
  const client = useClient();
  const jump = takeJump();
  const name = $derived(status.name);
  const revision = $derived(
    `${status.lastSync?.at} ${status.lastVerify?.at} ${status.files} ${status.verdict}`,
  );
  const snapshots = new Query(() => (void revision, client.call('listSnapshots', { name })));
  /** Empty follows the newest, whichever that is. */
  let wanted = $state(jump?.snapshot ?? '');
  let search = $state('');
  let chooser = $state<HTMLElement>();
  let pinFailure = $state.raw<Failure | null>(null);
  const all = $derived(snapshots.value ?? []);
  const snapshot = $derived(all.find(({ id }) => id === wanted) ?? all[0]);

  function browse(id: string): void {
    wanted = id;
    chooser?.focus();
  }

  async function setPinned(id: string, pinned: boolean): Promise<void> {
    pinFailure = await client.act('setPinned', { name, snapshot: id, pinned });
    snapshots.again();
  }
</script>

{#if snapshots.failure}
  <Callout tone="danger" title="The files cannot be listed" message={snapshots.failure.message} urgent />
{:else if snapshot}
  <div class="tools">
    <select
      bind:this={chooser}
      class="control"
      aria-label="Snapshot"
      bind:value={() => (snapshot === all[0] ? '' : snapshot.id), (id) => (wanted = id)}
    >
      {#each all as { id, takenAt, partial, pins }, index (id)}
        {const marks = $derived([index === 0 && 'newest', partial && 'partial', pins.length > 0 && 'pinned'])}
        <option value={index === 0 ? '' : id}>
          {[moment(takenAt), id, ...marks].filter(Boolean).join(' · ')}
        </option>
      {/each}
    </select>
    <Button
      icon={Pin}
      disabled={snapshot.pins.some(({ until }) => until === null)}
      onclick={() => setPinned(snapshot.id, true)}
    >
      Pin
    </Button>
    <input
      class="control"
      type="search"
      aria-label="Search this snapshot"
      placeholder="Search this snapshot"
      maxlength="256"
      bind:value={search}
    />
  </div>
  {#if pinFailure}
    <Callout tone="warning" title="The pins are as they were" message={pinFailure.message} urgent />
  {/if}
  <Browser {name} snapshot={snapshot.id} {revision} {jump} bind:search />
  <Pins snapshots={all} onbrowse={browse} onrelease={(id) => setPinned(id, false)} />
{:else if snapshots.loading}
  <p class="muted">Reading the snapshots…</p>
{:else}
  <Callout
    tone="neutral"
    title="Nothing has been copied yet"
    message="The files appear here after the first sync."
  />
{/if}
{#if !snapshots.failure}<Edits {name} {revision} />{/if}

<style>
  .tools {
    display: grid;
    grid-template-columns: auto auto minmax(0, 1fr);
    gap: 8px;
  }

  input {
    justify-self: end;
    max-width: 320px;
  }

  @media (width < 700px) {
    .tools {
      grid-template-columns: minmax(0, 1fr) auto;
    }

    input {
      grid-column: 1 / -1;
      max-width: none;
    }
  }
</style>
