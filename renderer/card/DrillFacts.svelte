<!-- @component On a mirror's card: its last drill, and how long a full recovery would take. -->
<script lang="ts">
  import LifeBuoy from '@lucide/svelte/icons/life-buoy';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { describeEstimate, ESTIMATE_SCOPE } from '#shared/drill.ts';
  import type { MirrorStatus } from '#shared/status.ts';
  import type { Controls } from '../mirror/controls.svelte.ts';
  import { useClient } from '../service/client.svelte.ts';
  import Button from '../ui/Button.svelte';
  import { drillOutcome } from '../verify/drills.ts';

  const { status, controls, busy }: { status: MirrorStatus; controls: Controls; busy: boolean } = $props();
  const client = useClient();
  const { last, failing, overdue } = $derived(status.drill);
  const tone = $derived(
    failing ? 'danger' : overdue ? 'warning' : last?.problemCount === 0 ? 'good' : 'neutral',
  );
  const Shape = $derived(failing || overdue ? TriangleAlert : LifeBuoy);
</script>

<div class="drill" data-tone={tone} role="group" aria-label="Drill">
  <Shape size={20} aria-hidden="true" />
  <div class="words">
    <p class="main">
      Drill {drillOutcome(status.drill, client.now).toLowerCase()}{#if overdue}<span>
          &nbsp;· overdue
        </span>{/if}
    </p>
    {#if last?.estimate}
      <p title={ESTIMATE_SCOPE}>
        A full recovery takes {describeEstimate(last.estimate)}, not counting a network.
      </p>
    {:else}
      <p>A drill that passes proves a restore, and measures how long a recovery takes.</p>
    {/if}
  </div>
  <Button disabled={busy || !!client.outage} onclick={() => controls.drill()}>Run a drill</Button>
</div>

<style>
  .drill {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    align-items: center;
    gap: 12px;
    margin-bottom: 14px;
    padding: 10px 10px 10px 14px;
    border-radius: var(--radius-small);
    background: var(--sunken);
    color: var(--tone);
  }

  .words {
    color: var(--muted);
    font-size: 12.5px;
  }

  .main {
    color: var(--ink);
    font-size: 14.5px;
    font-weight: 580;
  }

  span {
    color: var(--tone);
  }
</style>
