<script lang="ts">
  import { formatBytes } from '#shared/format.ts';

  const { treeBytes, wireBytes }: { treeBytes: number; wireBytes: number } = $props();
  const percent = $derived((100 * wireBytes) / treeBytes);
</script>

<dl>
  <dt>The whole project</dt>
  <dd><span class="bar"></span></dd>
  <dd class="figure">{formatBytes(treeBytes)}</dd>
  <dt>Crossed in the last sync</dt>
  <dd class="share">
    <span class="bar crossed" style:width="{Math.min(percent, 100)}%"></span>{percent.toFixed(
      percent < 1 ? 2 : 1,
    )}%
  </dd>
  <dd class="figure">{formatBytes(wireBytes)}</dd>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr auto;
    align-items: center;
    gap: 8px 16px;
    padding: 14px 16px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  dt,
  .share {
    color: var(--muted);
    font-size: 13px;
  }

  .share {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  .bar {
    display: block;
    min-width: 3px;
    height: 14px;
    border-radius: 3px;
    background: var(--sea);
    forced-color-adjust: none;
  }

  .crossed {
    background: var(--brand);
  }

  .figure {
    font-weight: 620;
    text-align: right;
  }
</style>
