<!-- @component One step: its question, and one main button with what that will and will not change. -->
<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import type { Snippet } from 'svelte';
  import type { RecoveryStep } from '#shared/api/recover.ts';
  import { isActive } from '#shared/jobs.ts';
  import FormPanel from '../forms/FormPanel.svelte';
  import { isInTheWay } from '../mirror/outcomes.ts';
  import Refusal from '../mirror/Refusal.svelte';
  import RunningJob from '../mirror/RunningJob.svelte';
  import { takeFocus } from '../ui/focus.ts';
  import type { Guide } from './guide.ts';

  interface Props {
    guide: Guide;
    title: string;
    action: string;
    effect: string;
    back?: RecoveryStep | undefined;
    /** What the step needs has yet to arrive. */
    loading?: boolean;
    onsubmit: () => unknown;
    children?: Snippet;
  }

  const { guide, title, action, effect, back, loading, onsubmit, children }: Props = $props();
  const { controls } = $derived(guide);
  const job = $derived(guide.jobs.filter(isActive).find(isInTheWay));
</script>

<FormPanel
  {action}
  {onsubmit}
  leave="Leave for now"
  waiting={null}
  blocked={guide.busy || !!loading}
  onback={back && (() => guide.answer({ step: back }))}
>
  {#key title}<h2 tabindex="-1" {@attach takeFocus}>{title}</h2>{/key}
  {@render children?.()}
  {#if job}<RunningJob {job} {controls} />{/if}
  <Refusal {controls} />
  <p class="effect">
    <ArrowRight size={16} aria-hidden="true" /><span><strong>Next:</strong> {effect}</span>
  </p>
</FormPanel>

<style>
  .effect {
    display: flex;
    gap: 8px;
  }

  .effect :global(svg) {
    margin-top: 3px;
    color: var(--sea);
  }

  strong {
    font-weight: 620;
  }
</style>
