<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDashed from '@lucide/svelte/icons/circle-dashed';
  import CircleEllipsis from '@lucide/svelte/icons/circle-ellipsis';
  import Info from '@lucide/svelte/icons/info';
  import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import { type Check, STEP_LABELS } from '#shared/doctor.ts';
  import { printable } from '#shared/format.ts';

  const LOOKS = {
    'not-run': { word: 'Not run', tone: 'neutral', shape: CircleDashed },
    running: { word: 'Testing…', tone: 'neutral', shape: CircleEllipsis },
    fine: { word: 'Fine', tone: 'good', shape: CircleCheck },
    note: { word: 'Note', tone: 'neutral', shape: Info },
    warning: { word: 'Warning', tone: 'warning', shape: TriangleAlert },
    failed: { word: 'Failed', tone: 'danger', shape: OctagonAlert },
  };
  const { steps }: { steps: Check[] } = $props();
</script>

<ol aria-label="Steps of the test">
  {#each steps as { step, state, detail, remedy } (step)}
    {const look = $derived(LOOKS[state])}
    <li class={state} data-tone={look.tone}>
      <span class="label">{STEP_LABELS[step]}</span>
      <span class="state"><look.shape size={16} aria-hidden="true" />{look.word}</span>
      <div>
        <p>{printable(detail)}</p>
        {#if remedy}<p class="remedy">{printable(remedy)}</p>{/if}
      </div>
    </li>
  {/each}
</ol>

<style>
  li {
    display: grid;
    grid-template-columns: 136px 88px minmax(0, 1fr);
    align-items: start;
    gap: 10px;
    padding: 7px 10px;
    border-radius: var(--radius-small);
    overflow-wrap: anywhere;
  }

  .failed,
  .warning,
  .running {
    background: var(--wash);
  }

  .label,
  .failed .remedy {
    font-weight: 600;
  }

  .not-run .label,
  .note .remedy {
    color: var(--muted);
  }

  .state {
    display: flex;
    align-items: center;
    gap: 6px;
    color: var(--tone);
    font-weight: 560;
  }

  @media (width < 700px) {
    li {
      grid-template-columns: 136px auto;
      row-gap: 2px;
    }

    li > div {
      grid-column: 1 / -1;
    }
  }
</style>
