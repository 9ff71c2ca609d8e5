<script lang="ts">
  import type { PathVersion } from '#shared/reports.ts';
  import Preview from '../contents/Preview.svelte';
  import { useClient } from '../service/client.svelte.ts';
  import { Query } from '../ui/query.svelte.ts';
  import { moment } from '../ui/time.ts';

  interface Props {
    name: string;
    key: string;
    version: PathVersion;
    versions: PathVersion[];
  }

  const { name, key, version, versions }: Props = $props();
  const client = useClient();
  const others = $derived(versions.filter((other) => other !== version && other.kind === 'file'));
  const snapshot = $derived(version.snapshot);
  /** The version before, until another is chosen. Empty for none. */
  let against = $derived(
    versions.slice(versions.indexOf(version) + 1).find(({ kind }) => kind === 'file')?.snapshot ?? '',
  );
  const query = new Query(() =>
    client.call('previewFile', { name, key, snapshot, against: against || undefined }),
  );
</script>

<Preview {query} title="As of {moment(version.takenAt)}" labels={[against, snapshot]}>
  {#if others.length > 0}
    <label class="muted">
      Compare with
      <select class="control" bind:value={against}>
        <option value="">Nothing</option>
        {#each others as other (other.snapshot)}
          <option value={other.snapshot}>{moment(other.takenAt)} · {other.snapshot}</option>
        {/each}
      </select>
    </label>
  {/if}
</Preview>

<style>
  label {
    display: flex;
    align-items: center;
    gap: 10px;
    white-space: nowrap;
  }

  select {
    min-height: 32px;
    padding-block: 3px;
    color: var(--ink);
  }
</style>
