<script lang="ts">
  import Check from '@lucide/svelte/icons/check';

  interface Props {
    steps: readonly string[];
    done: number;
    /** In a row, above a screen that needs the width. */
    across?: boolean;
  }

  const { steps, done, across }: Props = $props();
</script>

<ol aria-label="Steps" class={{ across }}>
  {#each steps as step, index (step)}
    <li class={{ done: index < done }} aria-current={index === done ? 'step' : undefined}>
      <span>
        {#if index < done}<Check size={14} strokeWidth={3} role="img" aria-label="Done:" />{:else}{index +
            1}{/if}
      </span>
      {step}
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    gap: 12px;
  }

  .across {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 22px;
  }

  .across li {
    gap: 7px;
  }

  li {
    display: flex;
    align-items: center;
    gap: 11px;
    color: var(--muted);
  }

  span {
    display: grid;
    place-items: center;
    flex: none;
    width: 24px;
    height: 24px;
    border: 1px solid var(--edge);
    border-radius: 50%;
    font-size: 12px;
    font-weight: 620;
  }

  .done span {
    border-color: transparent;
    background: color-mix(in srgb, var(--sea) 16%, transparent);
    color: var(--sea);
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
</style>
