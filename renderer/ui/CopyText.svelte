<!-- @component A line to be pasted elsewhere, with a button that copies it. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import Button from './Button.svelte';
  import { copyText } from './copy.ts';

  const { text, label }: { text: string; label: string } = $props();
  let tried = $state.raw<{ text: string; copied: boolean }>();
  const copied = $derived(tried?.text === text ? tried.copied : undefined);
</script>

<div>
  <code>{text}</code>
  <Button icon={copied ? Check : Copy} onclick={() => (tried = { text, copied: copyText(text) })}>
    <span aria-live="polite">
      {copied === undefined ? label : copied ? 'Copied' : 'Select it to copy it'}
    </span>
  </Button>
</div>

<style>
  div {
    display: flex;
    align-items: start;
    gap: 8px;
  }

  code {
    flex: 1;
    min-width: 0;
    padding: 10px 12px;
    border-radius: 7px;
    background: var(--sunken);
    line-height: 16px;
    user-select: all;
  }
</style>
