<script lang="ts">
  /** A null fraction is work of unknown size. */
  const { label, fraction }: { label: string; fraction: number | null } = $props();
  const percent = $derived(fraction === null ? undefined : Math.min(100, Math.round(fraction * 100)));
</script>

<div class="track" role="progressbar" aria-label={label} aria-valuenow={percent}>
  {#if percent === undefined}
    <div class="fill roaming"></div>
  {:else}
    <div class="fill" style:width="{percent}%"></div>
  {/if}
</div>

<style>
  .track {
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--line);
  }

  .fill {
    height: 100%;
    border-radius: inherit;
    background: var(--sea);
    transition: width 0.25s linear;
    forced-color-adjust: none;
  }

  .roaming {
    width: 25%;
    animation: roam 1.4s ease-in-out infinite;
  }

  @keyframes roam {
    from {
      translate: -100%;
    }
    to {
      translate: 400%;
    }
  }
</style>
