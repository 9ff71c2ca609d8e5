<!-- @component The verdict and the age: what one glance at a card should take in. -->
<script lang="ts">
  import type { MirrorStatus } from '#shared/status.ts';
  import { useClient } from '../service/client.svelte.ts';
  import { ageParts } from '../ui/time.ts';
  import Waves from '../ui/Waves.svelte';
  import { VERDICT_LOOKS } from './verdicts.ts';

  const { status }: { status: MirrorStatus } = $props();
  const client = useClient();
  const look = $derived(VERDICT_LOOKS[client.outage ? 'unknown' : status.verdict]);
</script>

<div class="signal" data-tone={look.tone}>
  <p class="verdict" role="status">
    <look.shape size={22} strokeWidth={2.25} aria-hidden="true" />{look.label}
  </p>
  {#if status.ageSeconds === null}
    <p class="age none" aria-hidden="true">—</p>
    <p>{status.verdict === 'unavailable' || status.mirroredAt ? 'age unknown' : 'not yet copied in full'}</p>
  {:else}
    <p class="age" role="timer">
      {#each ageParts(status.ageSeconds + client.secondsSinceRead) as { count, unit } (unit)}
        <span>{count}<small>{unit}</small></span>
      {/each}
    </p>
    <p>since it matched the server</p>
  {/if}
  <Waves />
</div>

<style>
  .signal {
    position: relative;
    padding: 22px 12px 48px 24px;
    background: var(--wash);
    color: var(--tone);
  }

  .verdict {
    display: flex;
    align-items: center;
    gap: 8px;
    font-size: 17px;
    font-weight: 640;
    letter-spacing: -0.01em;
  }

  .age {
    display: flex;
    gap: 10px;
    margin-top: 20px;
    color: var(--ink);
    font-size: 56px;
    font-weight: 620;
    font-variant-numeric: tabular-nums;
    line-height: 1.08;
    letter-spacing: -0.03em;
  }

  .none {
    color: inherit;
    font-weight: 250;
  }

  small {
    margin-left: 4px;
    font-size: 19px;
    font-weight: 540;
    letter-spacing: 0;
  }
</style>
