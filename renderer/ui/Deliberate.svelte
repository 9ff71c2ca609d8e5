<!-- @component A button for what is hard to undo: it first says what will happen, and waits for a word to be typed. -->
<script lang="ts">
  import { type Snippet, tick } from 'svelte';
  import Button from './Button.svelte';
  import Callout from './Callout.svelte';
  import { takeFocus } from './focus.ts';
  import Name from './Name.svelte';

  interface Props {
    label: string;
    question: string;
    word: string;
    confirmation: string;
    disabled?: boolean;
    /** It can be asked, but not yet confirmed. */
    blocked?: boolean;
    onask?: () => unknown;
    onconfirm: () => unknown;
    /** The consequences. */
    children: Snippet;
  }

  const { label, question, word, confirmation, disabled, blocked, onask, onconfirm, children }: Props =
    $props();
  const id = $props.id();
  let place: HTMLElement;
  let asking = $state(false);
  let typed = $state('');
  const ready = $derived(typed.trim().normalize() === word.normalize() && !disabled && !blocked);

  function ask(): void {
    asking = true;
    onask?.();
  }

  async function close(): Promise<void> {
    asking = false;
    typed = '';
    await tick();
    place.querySelector('button')?.focus();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (!ready) return;
    onconfirm();
    void close();
  }
</script>

<div bind:this={place} class={{ asking }}>
  {#if asking}
    <Callout tone="danger" title={question}>
      <div {id}>{@render children()}</div>
      <form onsubmit={submit}>
        <label>
          <span>Type <strong><Name text={word} /></strong> to confirm</span>
          <input
            class="control"
            bind:value={typed}
            aria-describedby={id}
            autocomplete="off"
            spellcheck="false"
            onkeydown={({ key }) => key === 'Escape' && close()}
            {@attach takeFocus}
          />
        </label>
        <Button submit primary disabled={!ready}>{confirmation}</Button>
        <Button onclick={close}>Not now</Button>
      </form>
    </Callout>
  {:else}
    <Button {disabled} onclick={ask}>{label}</Button>
  {/if}
</div>

<style>
  .asking {
    flex-basis: 100%;
  }

  form {
    display: flex;
    flex-wrap: wrap;
    align-items: end;
    gap: 8px;
    margin-top: 6px;
  }

  label {
    display: grid;
    gap: 4px;
    width: 260px;
  }
</style>
