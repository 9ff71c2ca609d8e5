<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Info from '@lucide/svelte/icons/info';
  import OctagonAlert from '@lucide/svelte/icons/octagon-alert';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';
  import { printable } from '#shared/format.ts';
  import type { Tone } from './tone.ts';

  interface Props {
    tone: Tone;
    title: string;
    message?: string;
    /** Read out as soon as it appears. */
    urgent?: boolean;
    children?: Snippet;
  }

  const SHAPES = { good: CircleCheck, neutral: Info, warning: TriangleAlert, danger: OctagonAlert };
  const { tone, title, message, urgent, children }: Props = $props();
  const Shape = $derived(SHAPES[tone]);
</script>

<div class="callout" data-tone={tone} role={urgent ? 'alert' : undefined}>
  <Shape size={18} aria-hidden="true" />
  <div class="body">
    <p class="title">{title}</p>
    {#if message}<p>{printable(message)}</p>{/if}
    {@render children?.()}
  </div>
</div>

<style>
  .callout {
    display: flex;
    gap: 11px;
    padding: 13px 16px 14px 14px;
    border-radius: var(--radius-small);
    background: var(--wash);
    color: var(--tone);
  }

  .body {
    display: grid;
    flex: 1;
    gap: 5px;
    min-width: 0;
    color: var(--ink);
    overflow-wrap: anywhere;
  }

  .title {
    color: var(--tone);
    font-weight: 620;
    line-height: 18px;
  }
</style>
