<!-- @component A button that asks once more, in place, before it acts. -->
<script lang="ts">
  import { tick } from 'svelte';
  import Button from '../ui/Button.svelte';
  import Callout from '../ui/Callout.svelte';

  interface Props {
    label: string;
    question: string;
    message: string;
    action: string;
    onconfirm: () => unknown;
  }

  const { label, question, message, action, onconfirm }: Props = $props();
  let asking = $state(false);
  let box: HTMLElement;

  async function ask(now: boolean): Promise<void> {
    asking = now;
    await tick();
    // The first button is always the harmless one.
    box?.querySelector('button')?.focus();
  }
</script>

<div bind:this={box}>
  {#if asking}
    <Callout tone="warning" title={question} {message} urgent>
      <div class="actions">
        <Button onclick={() => ask(false)}>Keep it</Button>
        <Button primary onclick={() => ask(false).then(onconfirm)}>{action}</Button>
      </div>
    </Callout>
  {:else}
    <Button onclick={() => ask(true)}>{label}</Button>
  {/if}
</div>

<style>
  .actions {
    margin-top: 6px;
  }
</style>
