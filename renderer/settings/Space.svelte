<script lang="ts">
  import type { Result } from '#shared/api.ts';
  import type { Size } from '#shared/api/setup.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import { isActive } from '#shared/jobs.ts';
  import type { PruneReport } from '#shared/reports.ts';
  import type { TabProps } from '../navigation/tabs.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';
  import { Query } from '../ui/query.svelte.ts';
  import { moment } from '../ui/time.ts';
  import Confirm from './Confirm.svelte';

  const { status, jobs, excludes }: TabProps & { excludes: string } = $props();
  const client = useClient();
  const name = $derived(status.name);
  const syncedAt = $derived(status.lastSync?.at);
  const syncing = $derived(jobs.some((job) => job.kind === 'sync' && isActive(job)));
  const replaced = new Query(() => client.call('listReplaced', { name }));
  let inCopy = $state.raw<Size | null>(null);
  let jobId = $state<string | null>(null);
  let outcome = $state.raw<Result<PruneReport> | null>(null);

  $effect(() => {
    let wanted = true;
    void syncedAt;
    if (excludes === '') inCopy = null;
    else
      void client.call('sizeExcluded', { name }).then((size) => wanted && size.ok && (inCopy = size.value));
    return () => (wanted = false);
  });

  async function sync(): Promise<void> {
    const failure = await client.act('startSync', { name });
    outcome = failure && { ok: false, failure };
  }

  async function prune(freeExcluded: boolean, freeReplaced: string[] = []): Promise<void> {
    if (jobId) return;
    outcome = null;
    jobId = crypto.randomUUID();
    outcome = await client.call('pruneMirror', { jobId, name, freeExcluded, freeReplaced });
    jobId = null;
    replaced.again();
  }
</script>

<div class="actions">
  {#if jobId}
    <Button onclick={() => jobId && client.call('cancelJob', { jobId })}>Stop pruning</Button>
  {:else}
    <Button onclick={() => prune(false)}>Prune now</Button>
  {/if}
</div>
{#if inCopy?.files}
  <Callout
    tone="neutral"
    title="The copy still holds {plural(inCopy.files, 'file')} ({formatBytes(
      inCopy.bytes,
    )}) that you left out"
    message="The next sync moves that into history. After it, you can free the space here."
  >
    <div class="actions">
      <Button disabled={syncing} onclick={sync}>{syncing ? 'Syncing…' : 'Sync now'}</Button>
    </div>
  </Callout>
{:else if inCopy}
  <Confirm
    label="Free the space of what is left out…"
    question="Delete every kept version of the paths that are left out?"
    message="They go from pinned snapshots too, and this cannot be undone. The server is not touched."
    action="Delete those versions"
    onconfirm={() => prune(true)}
  />
{/if}
{#each replaced.value ?? [] as { id, takenAt, files, bytes } (id)}
  <Confirm
    label="Free what a recovery replaced ({id}, {formatBytes(bytes)})…"
    question="Delete the {plural(files, 'file')} saved on {moment(takenAt)}?"
    message="These are the versions that the recovery overwrote, and may be the only copies. It can then no longer be undone."
    action="Delete {id}"
    onconfirm={() => prune(false, [id])}
  />
{/each}
{#if outcome?.ok === false}
  <Callout
    tone="danger"
    title="That did not finish. The copy is intact"
    message={outcome.failure.message}
    urgent
  />
{:else if outcome?.value.refused}
  <Callout
    tone="warning"
    title="Nothing was pruned"
    message="The mirror is {outcome.value
      .refused}, so its history may be all that is left. Settle that first."
    urgent
  />
{:else if outcome}
  {const { dropped, bytesBefore, bytesAfter, yielded } = $derived(outcome.value)}
  <Callout
    tone="good"
    title="History went from {formatBytes(bytesBefore)} to {formatBytes(bytesAfter)}"
    message="Dropped {plural(dropped.length, 'snapshot')}.{yielded
      ? ' It stopped early to let another job run.'
      : ''}"
    urgent
  />
{/if}
