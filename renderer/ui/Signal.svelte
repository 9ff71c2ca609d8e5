<!-- @component A verdict and an age: what one glance at a card should take in. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import { ageParts } from './time.ts';
  import type { Tone } from './tone.ts';
  import Waves from './Waves.svelte';

  interface Props {
    look: { label: string; shape: LucideIcon; tone: Tone };
    seconds: number | null;
    /** What the age runs from, or why there is none. */
    caption: string;
  }

  const { look, seconds, caption }: Props = $props();
</script>

<div class="signal" data-tone={look.tone}>
  <p class="verdict" role="status">
    <look.shape size={22} strokeWidth={2.25} aria-hidden="true" />{look.label}
  </p>
  {#if seconds === null}
    <p class="age none" aria-hidden="true">—</p>
  {:else}
    <p class="age" role="timer">
      {#each ageParts(seconds) as { count, unit } (unit)}
        <span>{count}<small>{unit}</small></span>
      {/each}
    </p>
  {/if}
  <p>{caption}</p>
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
    flex-wrap: wrap;
    gap: 0 10px;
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
