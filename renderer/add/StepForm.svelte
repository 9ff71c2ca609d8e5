<script lang="ts">
  import { tick, type Snippet } from 'svelte';
  import { go } from '../shell/routes.ts';
  import Button from '../ui/Button.svelte';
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

  async function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    await onsubmit();
    await tick();
    form.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }
</script>

<form class="panel" onsubmit={submit} oninput={() => (flow.failure = null)}>
  <div class="fields">
    <h2 tabindex="-1" {@attach takeFocus}>{title}</h2>
    {@render children()}
    {#if flow.failure && !explained}
      <Callout tone="danger" title="Nothing has been added yet" message={flow.failure.message} urgent />
    {/if}
  </div>
  <div class="foot actions">
    <Button onclick={() => go('overview')}>Cancel</Button>
    <p class="muted" role="status">{flow.waiting}</p>
    {#if previous}<Button onclick={() => flow.goTo(previous)}>Back</Button>{/if}
    <Button submit primary disabled={blocked ?? flow.waiting !== null}>{action}</Button>
  </div>
</form>

<style>
  h2 {
    font-size: 18px;
  }

  .fields {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 18px;
    padding: 24px;
  }

  .foot {
    align-items: center;
    padding: 14px 24px;
    border-top: 1px solid var(--line);
  }

  .foot p {
    flex: 1;
    padding-inline: 6px;
    text-align: end;
  }
</style>
