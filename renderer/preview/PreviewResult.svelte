<script lang="ts">
  import { formatBytes, formatCount, plural, printable } from '#shared/format.ts';
  import { describeEstimate, describeGuard, type SyncPreview } from '#shared/preview.ts';
  import { CHANGE_KINDS } from '#shared/reports.ts';
  import { UNREAD_CAUSES } from '../mirror/wording.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';

  const { preview }: { preview: SyncPreview } = $props();
  const { headline, caveat } = $derived(describeEstimate(preview));
  const kinds = $derived(CHANGE_KINDS.filter((kind) => preview.changes[kind] > 0));
</script>

{#if preview.wouldHold}
  <Callout tone="danger" title={describeGuard(preview)}>
    {#each preview.findings as { sign, message } (sign)}<p>{printable(message)}</p>{/each}
  </Callout>
{/if}

{#if kinds.length > 0 || preview.mended > 0}
  <Callout tone="neutral" title={headline} message={caveat}>
    {#if !preview.wouldHold}<p>{describeGuard(preview)}</p>{/if}
    {#if preview.mended > 0}
      <p>{plural(preview.mended, 'file')} missing or edited in the copy would be put back.</p>
    {/if}
  </Callout>
{:else if !preview.wouldHold && preview.unreadCount === 0}
  <Callout tone="good" title="No file has changed on the server" />
{/if}

{#if preview.unreadCount > 0}
  <Callout tone="warning" title="{plural(preview.unreadCount, 'path')} could not be read">
    <PathList
      rows={preview.unread.map(({ path, cause }) => ({ path, note: UNREAD_CAUSES[cause] }))}
      total={preview.unreadCount}
    />
  </Callout>
{/if}

{#each kinds as kind (kind)}
  <div class="kind">
    <h3>{formatCount(preview.changes[kind])} would be {kind}</h3>
    <PathList
      rows={preview.paths[kind].map(({ path, from, bytes }) => ({
        path,
        note: from === undefined ? formatBytes(bytes) : `from ${from}`,
      }))}
      total={preview.changes[kind]}
    />
  </div>
{/each}

<style>
  .kind {
    --tone: var(--brand);
    display: grid;
    gap: 4px;
    overflow-wrap: anywhere;
  }

  h3 {
    font-size: 14px;
  }
</style>
