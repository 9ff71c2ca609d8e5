<script lang="ts">
  import type { Estimate, SeedFacts } from '#shared/api/setup.ts';
  import { formatBytes, plural } from '#shared/format.ts';
  import Callout from '../ui/Callout.svelte';
  import { roughly } from './roughly.ts';

  interface Props {
    estimate: Estimate | null;
    freeBytes: number;
    seed?: SeedFacts | undefined;
  }

  const { estimate, freeBytes, seed }: Props = $props();
  const spare = $derived(freeBytes - Math.max(0, (estimate?.bytes ?? 0) - (seed?.move ? seed.bytes : 0)));
</script>

<dl>
  <div>
    <dt>To copy</dt>
    <dd class="figure">{estimate ? formatBytes(estimate.bytes) : '…'}</dd>
    <dd>{estimate ? plural(estimate.files, 'file') : 'counting'}</dd>
  </div>
  <div>
    <dt>Free on that disk</dt>
    <dd class="figure">{formatBytes(freeBytes)}</dd>
    <dd>{estimate ? `${formatBytes(Math.abs(spare))} ${spare < 0 ? 'too little' : 'to spare'}` : 'now'}</dd>
  </div>
  <div>
    <dt>Time on this link{seed ? ', at most' : ''}</dt>
    <dd class="figure">{estimate ? roughly(estimate.seconds) : '…'}</dd>
    <dd>
      {#if !estimate}measuring
      {:else if seed}if none of your copy matches
      {:else if estimate.bytesPerSecond}measured at {formatBytes(estimate.bytesPerSecond)}/s
      {:else}nothing to measure with{/if}
    </dd>
  </div>
</dl>
{#if spare < 0}
  <Callout
    tone="danger"
    title="It will not fit"
    message="The first sync would stop before copying anything. Go back to leave more out or to choose another disk."
    urgent
  />
{/if}

<style>
  dl {
    display: grid;
    grid-template-columns: 1fr 1fr auto;
    gap: 16px;
    padding: 16px 20px;
    border-radius: var(--radius-small);
    background: var(--sunken);
    color: var(--muted);
    font-size: 13px;
  }

  .figure {
    color: var(--ink);
    font-size: 22px;
    font-weight: 640;
    letter-spacing: -0.02em;
  }
</style>
