<!-- @component One series from zero, under its own title, so that no colour has to tell two apart. -->
<script lang="ts">
  import { formatBytes } from '#shared/format.ts';
  import { moment } from '../ui/time.ts';
  import { roundUp, stepPath } from './plot.ts';

  interface Props {
    title: string;
    headline: string;
    mark: 'line' | 'bars';
    values: (number | null)[];
    starts: string[];
  }

  /** So that a young mirror's one bar is not a wall. */
  const LEAST_SLOTS = 12;
  const { title, headline, mark, values, starts }: Props = $props();
  const peak = $derived(Math.max(...values.map((value) => value ?? 0)));
  const top = $derived(roundUp(peak));
  const left = $derived(Math.max(0, LEAST_SLOTS - values.length));
  const heights = $derived(values.map((value) => (value === null ? null : (value / top) * 100)));
  const line = $derived(stepPath(heights));
  const since = $derived(moment(starts[0] ?? ''));
</script>

<figure>
  <figcaption><span class="muted">{title}</span><strong>{headline}</strong></figcaption>
  <div class="scale muted" aria-hidden="true"><span>{formatBytes(top)}</span><span>0</span></div>
  <svg
    role="img"
    aria-label="{title} since {since}: at most {formatBytes(peak)}, {headline}"
    viewBox="0 0 {values.length + (mark === 'bars' ? left : 0)} 100"
    preserveAspectRatio="none"
  >
    {#if mark === 'line' && line}
      <path class="area" d="{line}V100H{heights.findIndex((height) => height !== null)}Z" />
      <path class="line" d={line} />
    {/if}
    {#each heights as height, index (index)}
      {const span = $derived(mark === 'bars' ? 1 + left / values.length : 1)}
      {#if mark === 'bars' && height}
        <rect
          class="bar"
          x={(index + 0.5) * span - 0.35}
          width="0.7"
          y={100 - Math.max(height, 2)}
          height={Math.max(height, 2)}
        />
      {/if}
      <rect class="slot" x={index * span} width={span} height="100">
        <title>{moment(starts[index] ?? '')}: {formatBytes(values[index] ?? 0)}</title>
      </rect>
    {/each}
  </svg>
  <div class="times muted" aria-hidden="true"><span>{since}</span><span>Now</span></div>
</figure>

<style>
  figure {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 4px 8px;
  }

  figcaption {
    display: grid;
    grid-column: 1 / -1;
    margin-bottom: 10px;
  }

  strong {
    font-size: 18px;
    font-weight: 620;
  }

  .scale,
  .times {
    display: flex;
    justify-content: space-between;
    font-size: 12px;
  }

  .scale {
    flex-direction: column;
    margin-block: -8px;
    text-align: right;
  }

  .times {
    grid-column: 2;
  }

  svg {
    width: 100%;
    height: 96px;
    overflow: visible;
    border-top: 1px dashed var(--line);
    border-bottom: 1px solid var(--edge);
  }

  .line {
    fill: none;
    stroke: var(--sea);
    stroke-width: 2;
    vector-effect: non-scaling-stroke;
  }

  .area,
  .bar,
  .slot {
    fill: var(--sea);
  }

  .slot {
    opacity: 0;
  }

  .area,
  .slot:hover {
    opacity: 0.13;
  }
</style>
