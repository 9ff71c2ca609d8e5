<!-- @component A few large numbers side by side, each with a line beneath. -->
<script lang="ts">
  const { figures }: { figures: [label: string, figure: string, note: string][] } = $props();
</script>

<dl>
  {#each figures as [label, figure, note] (label)}
    <div>
      <dt>{label}</dt>
      <dd class="figure">{figure}</dd>
      <dd>{note}</dd>
    </div>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-auto-columns: minmax(min-content, 1fr);
    grid-auto-flow: column;
    gap: 16px;
    padding: 16px 20px;
    border-radius: var(--radius-small);
    background: var(--sunken);
    color: var(--muted);
    font-size: 13px;
  }

  .figure {
    color: var(--ink);
    font-size: 22px;
    font-weight: 640;
    letter-spacing: -0.02em;
    white-space: nowrap;
  }
</style>
