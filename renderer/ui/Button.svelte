<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    children: Snippet;
    icon?: LucideIcon;
    primary?: boolean;
    large?: boolean;
    submit?: boolean;
    disabled?: boolean;
    onclick?: () => unknown;
  }

  const { children, icon: Icon, primary, large, submit, disabled, onclick }: Props = $props();

  // The `disabled` attribute would throw the keyboard's focus away each time a job starts.
  function click(event: MouseEvent): void {
    if (disabled) event.preventDefault();
    else onclick?.();
  }
</script>

<button
  type={submit ? 'submit' : 'button'}
  class={{ primary, large }}
  aria-disabled={disabled}
  onclick={click}
>
  {#if Icon}<Icon size={large ? 18 : 15} strokeWidth={2.25} aria-hidden="true" />{/if}
  {@render children()}
</button>

<style>
  button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 7px;
    min-height: 36px;
    padding: 0 14px;
    border: 1px solid color-mix(in srgb, var(--edge) 55%, transparent);
    border-radius: var(--radius-small);
    background: var(--surface);
    color: var(--ink);
    font-weight: 560;
    cursor: pointer;
  }

  button:hover {
    background: color-mix(in srgb, var(--surface) 93%, var(--ink));
  }

  .primary {
    border-color: transparent;
    background: var(--action);
    color: var(--on-action);
  }

  .primary:hover {
    background: color-mix(in srgb, var(--action) 72%, var(--sea));
  }

  .large {
    min-height: 46px;
    padding: 0 20px;
    font-size: 15px;
  }

  [aria-disabled='true'] {
    opacity: 0.45;
    cursor: default;
  }
</style>
