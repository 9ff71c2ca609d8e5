<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { STEPS } from './steps.ts';

  const { done }: { done: number } = $props();
</script>

<ol>
  {#each STEPS as { title }, index (title)}
    <li class={{ done: index < done }} aria-current={index === done ? 'step' : undefined}>
      <span>
        {#if index < done}<Check size={13} strokeWidth={3} role="img" aria-label="Done:" />{:else}{index +
            1}{/if}
      </span>
      {title}
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    gap: 10px;
    margin-top: 14px;
  }

  li {
    display: flex;
    align-items: center;
    gap: 10px;
    color: var(--muted);
  }

  span {
    display: grid;
    place-items: center;
    width: 22px;
    height: 22px;
    border: 1px solid var(--edge);
    border-radius: 50%;
    font-size: 12px;
    font-weight: 620;
    line-height: 1;
  }

  [aria-current] {
    color: var(--ink);
    font-weight: 620;
  }

  [aria-current] span {
    border-color: transparent;
    background: var(--action);
    color: var(--on-action);
  }

  .done span {
    border-color: transparent;
    background: color-mix(in srgb, var(--sea) 16%, transparent);
    color: var(--sea);
  }
</style>
