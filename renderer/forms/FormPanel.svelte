<!-- @component A form above its row of buttons. After a refusal, the keyboard goes to the field at fault. -->
<script lang="ts">
  import { tick, type Snippet } from 'svelte';
  import { go } from '../navigation/routes.ts';
  import Button from '../ui/Button.svelte';

  interface Props {
    action: string;
    /** What is being waited for, if anything. */
    waiting: string | null;
    blocked?: boolean | undefined;
    onsubmit: () => unknown;
    oninput?: () => void;
    /** Names the button that goes to the overview. */
    leave?: string;
    onback?: (() => void) | undefined;
    children: Snippet;
  }

  const { action, waiting, blocked, onsubmit, oninput, leave = 'Cancel', onback, children }: Props = $props();

  async function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    await onsubmit();
    await tick();
    form.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }
</script>

<form class="panel" onsubmit={submit} {oninput}>
  <div class="fields">{@render children()}</div>
  <div class="foot actions">
    <Button onclick={() => go('overview')}>{leave}</Button>
    <p class="muted" role="status">{waiting}</p>
    {#if onback}<Button onclick={onback}>Back</Button>{/if}
    <Button submit primary disabled={blocked ?? waiting !== null}>{action}</Button>
  </div>
</form>

<style>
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
