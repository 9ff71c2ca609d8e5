<!-- @component What the window's last verify did, beyond finding problems. -->
<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { VerifySummary } from '#shared/jobs.ts';
  import Callout from '../ui/Callout.svelte';
  import PathList from '../ui/PathList.svelte';
  import { problemRow } from './rows.ts';

  const { repaired, writtenOff, changedOnSource }: VerifySummary = $props();
</script>

{#if repaired.count}
  <Callout tone="good" title="Repaired {plural(repaired.count, 'problem')}">
    <PathList rows={repaired.first.map(problemRow)} total={repaired.count} />
  </Callout>
{/if}
{#if writtenOff.count}
  <Callout tone="neutral" title="{plural(writtenOff.count, 'earlier version')} written off as lost">
    <PathList rows={writtenOff.first.map(problemRow)} total={writtenOff.count} />
  </Callout>
{/if}
{#if changedOnSource?.count}
  <Callout
    tone="neutral"
    title="{plural(changedOnSource.count, 'path')} changed on the server in the ordinary way"
    message="The next sync will bring them."
  >
    <PathList rows={changedOnSource.first.map((path) => ({ path }))} total={changedOnSource.count} />
  </Callout>
{:else if changedOnSource}
  <Callout tone="neutral" title="Compared with the server" message="No ordinary change is waiting there." />
{/if}
