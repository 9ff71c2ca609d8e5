<!-- @component Whether the copy is safe, and as of when. It claims no more than the status does. -->
<script lang="ts">
  import { formatBytes, plural } from '#shared/format.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import { mirrorRoute } from '../navigation/routes.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import { moment } from '../ui/time.ts';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  const holds = $derived(`${plural(status.files, 'file')} (${formatBytes(status.bytes)})`);
  const damaged = $derived(status.verdict === 'damaged' || !!status.lastVerify?.problemCount);
</script>

{#if client.outage}
  <Callout tone="neutral" title="When last seen, your copy held {holds}" />
{:else if damaged}
  <Callout tone="warning" title="Your copy holds {holds}, and a check found damage">
    <p>
      A damaged file is never sent as good: it is listed instead.
      <a href={mirrorRoute(status.name, 'verify')}>See what was found</a>
    </p>
  </Callout>
{:else if status.mirroredAt === null}
  <Callout
    tone="warning"
    title="Your copy holds {holds}, and was never finished"
    message="Those can be recovered. What the first sync did not reach cannot."
  />
{:else}
  <Callout tone="good" title="Your copy is safe: {holds}, as of {moment(status.mirroredAt)}">
    {#if status.unreadCount}<p>The last sync could not read {plural(status.unreadCount, 'path')}.</p>{/if}
  </Callout>
{/if}
