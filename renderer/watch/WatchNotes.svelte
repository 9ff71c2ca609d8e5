<!-- @component What the watches on the server and on `current/` have seen, worst first. -->
<script lang="ts">
  import Radio from '@lucide/svelte/icons/radio';
  import { plural } from '#shared/format.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import { ago } from '../ui/time.ts';
  import { liveLine, nextAttempt } from './wording.ts';

  const { name }: { name: string } = $props();
  const client = useClient();
  const watch = $derived(client.overview?.watches[name]);
  // Out of touch with the service, nothing may claim that the server is watched.
  const live = $derived(client.outage ? null : watch?.live);
  const rowsOf = (paths: string[]): { path: string }[] => paths.map((path) => ({ path }));
</script>

{#if watch?.alarm}
  {const { at, files, examples } = $derived(watch.alarm)}
  <Callout
    tone="danger"
    title="Mass deletion on the server · {ago(at, client.now)}"
    message="{plural(
      files,
      'file',
    )} gone so far. Your copy is untouched. If nobody meant this, stop it on the server now."
    urgent
  >
    <PathList rows={rowsOf(examples)} total={files} />
  </Callout>
{/if}

{#if watch?.localEdits}
  {const { count, examples } = $derived(watch.localEdits)}
  <Callout
    tone="warning"
    title="This copy was edited by hand"
    message="{plural(
      count,
      'path',
    )} changed in current/. The next sync sets the edits aside and puts the server’s version back. To work on a file, take a copy of it from Files."
    urgent
  >
    <PathList rows={rowsOf(examples)} total={count} />
  </Callout>
{/if}

{#if live?.state === 'down'}
  <Callout tone="warning" title="Live watch is not running" message={live.failure?.message}>
    <p>Your copy is not affected, and its schedule still applies. {nextAttempt(live, client.now)}</p>
  </Callout>
{:else if live && !watch?.alarm}
  <p class="live muted"><Radio size={15} aria-hidden="true" />{liveLine(live)}</p>
{/if}

<style>
  .live {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    gap: 8px;
    padding: 0 4px;
    font-size: 13px;
  }
</style>
