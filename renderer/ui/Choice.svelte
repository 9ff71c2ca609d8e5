<!-- @component One row in a panel of things to do: what it is, what it means, and its buttons. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';
  import { printable } from '#shared/format.ts';

  interface Props {
    icon: LucideIcon;
    title: string;
    text: string;
    children: Snippet;
  }

  const { icon: Icon, title, text, children }: Props = $props();
</script>

<div class="choice">
  <div class="about">
    <Icon size={20} aria-hidden="true" />
    <div>
      <h3>{title}</h3>
      <p class="muted" aria-live="polite">{printable(text)}</p>
    </div>
  </div>
  {@render children()}
</div>

<style>
  .choice {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 12px 24px;
    padding-block: 14px;
    border-top: 1px solid var(--line);
  }

  .choice:last-child {
    padding-bottom: 0;
  }

  .about {
    display: flex;
    flex: 1 1 320px;
    gap: 12px;
    color: var(--sea);
    overflow-wrap: anywhere;
  }

  h3 {
    margin-block: 1px 3px;
    color: var(--ink);
    font-size: 14.5px;
  }
</style>
