<script lang="ts">
  import type { Snippet } from 'svelte';
  import FormPanel from '../forms/FormPanel.svelte';
  import Callout from '../ui/Callout.svelte';
  import { takeFocus } from '../ui/focus.ts';
  import { type Flow, STEPS } from './flow.svelte.ts';

  interface Props {
    flow: Flow;
    title: string;
    action: string;
    /** The step shows the flow's failure itself, at its field. */
    explained?: unknown;
    blocked?: boolean;
    onsubmit: () => unknown;
    children: Snippet;
  }

  const { flow, title, action, explained, blocked, onsubmit, children }: Props = $props();
  const previous = $derived(STEPS[STEPS.indexOf(flow.step) - 1]);
</script>

<FormPanel
  {action}
  {blocked}
  {onsubmit}
  waiting={flow.waiting}
  oninput={() => (flow.failure = null)}
  onback={previous && (() => flow.goTo(previous))}
>
  <h2 tabindex="-1" {@attach takeFocus}>{title}</h2>
  {@render children()}
  {#if flow.failure && !explained}
    <Callout tone="danger" title="Nothing has been added yet" message={flow.failure.message} urgent />
  {/if}
</FormPanel>

<style>
  h2 {
    font-size: 18px;
  }
</style>
