<script lang="ts">
  import type { Estimate, SeedFacts } from '#shared/api/setup.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import FigureRow from '../ui/FigureRow.svelte';
  import { roughly } from './roughly.ts';

  interface Props {
    estimate: Estimate | null;
    freeBytes: number;
    seed?: SeedFacts | undefined;
  }

  const { estimate, freeBytes, seed }: Props = $props();
  const spare = $derived(freeBytes - Math.max(0, (estimate?.bytes ?? 0) - (seed?.move ? seed.bytes : 0)));

  function basisOfTime(): string {
    if (!estimate) return 'measuring';
    if (seed) return 'if none of your copy matches';
    return estimate.bytesPerSecond
      ? `measured at ${formatBytes(estimate.bytesPerSecond)}/s`
      : 'nothing to measure with';
  }
</script>

<FigureRow
  figures={[
    estimate
      ? ['To copy', formatBytes(estimate.bytes), plural(estimate.files, 'file')]
      : ['To copy', '…', 'counting'],
    [
      'Free on that disk',
      formatBytes(freeBytes),
      estimate ? `${formatBytes(Math.abs(spare))} ${spare < 0 ? 'too little' : 'to spare'}` : 'now',
    ],
    [
      `Time on this link${seed ? ', at most' : ''}`,
      estimate ? roughly(estimate.seconds) : '…',
      basisOfTime(),
    ],
  ]}
/>
{#if spare < 0}
  <Callout
    tone="danger"
    title="It will not fit"
    message="The first sync would stop before copying anything. Go back to leave more out or to choose another disk."
    urgent
  />
{/if}
