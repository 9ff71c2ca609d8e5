<script lang="ts">
  import { plural } from '#shared/format.ts';
  import type { Problem } from '#shared/reports.ts';
  import type { LastVerify } from '#shared/status.ts';
  import { forWindow } from '../service/advice.ts';
  import Callout from '../ui/Callout.svelte';
  import Name from '../ui/Name.svelte';
  import PathList from '../ui/PathList.svelte';
  import { problemRow } from './rows.ts';

  const { lastVerify }: { lastVerify: LastVerify } = $props();
  const { problems, problemCount } = $derived(lastVerify);
  const obstacle = $derived(problems.find(({ unrepaired }) => unrepaired)?.unrepaired);
  const onServer = ({ kind }: Problem): boolean => kind.startsWith('source');
</script>

<Callout tone="danger" title="Verify found {plural(problemCount, 'problem')}">
  <PathList rows={problems.map(problemRow)} total={problemCount} />
  {#if obstacle}<p>Not repaired, as <Name text={forWindow(obstacle).replace(/\.?$/, '.')} /></p>{/if}
  {#if obstacle && problems.some(({ kind }) => kind === 'missing' || kind === 'damaged')}
    <p>If the server has a newer version, a sync will bring it.</p>
  {/if}
  {#if problems.some(onServer)}
    <p>
      Where the fault is on the server, your copy has the good file. Restore it under Files, and put it back
      there.
    </p>
  {/if}
</Callout>
