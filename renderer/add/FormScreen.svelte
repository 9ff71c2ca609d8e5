<script lang="ts">
  import { tick, type Snippet } from 'svelte';
  import { go } from '../shell/routes.ts';
  import Button from '../ui/Button.svelte';
  import { takeFocus } from '../ui/focus.ts';

  interface Props {
    title: string;
    lead: string;
    action: string;
    /** What is being waited for, if anything. */
    waiting: string | null;
    onsubmit: () => Promise<void>;
    oninput: () => void;
    children: Snippet;
  }

  const { title, lead, action, waiting, onsubmit, oninput, children }: Props = $props();

  async function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    await onsubmit();
    await tick();
    form.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }
</script>

<svelte:head><title>{title} · Lifeboat</title></svelte:head>

<div class="screen">
  <div>
    <h1 tabindex="-1" {@attach takeFocus}>{title}</h1>
    <p class="lead muted">{lead}</p>
  </div>
  <form class="panel" onsubmit={submit} {oninput}>
    <div class="fields">{@render children()}</div>
    <div class="foot actions">
      <p class="muted" role="status">{waiting}</p>
      <Button onclick={() => go('overview')}>Cancel</Button>
      <Button submit primary disabled={waiting !== null}>{action}</Button>
    </div>
  </form>
</div>

<style>
  .screen {
    display: grid;
    grid-template-columns: minmax(190px, 1fr) minmax(0, 2.6fr);
    gap: 36px;
    padding-top: 8px;
  }

  .lead {
    margin-top: 10px;
  }

  .fields {
    display: grid;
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
  }
</style>
