<!-- @component Two pictures in one frame: under a slider, or as the pixels that differ. -->
<script lang="ts">
  import type { Attachment } from 'svelte/attachments';
  import type { Picture } from '#shared/api/files.ts';
  import { formatCount } from '#shared/format.ts';
  import { differenceOf, pixelsOf } from './overlay.ts';

  const { mirror, server, swipes }: { mirror: Picture; server: Picture; swipes: boolean } = $props();
  let position = $state(50);

  const paint =
    (image: ImageData): Attachment<HTMLCanvasElement> =>
    (canvas) => {
      Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext('2d')?.putImageData(image, 0, 0);
    };
</script>

{#await pixelsOf(mirror, server) then { frames: [ours, theirs], scale }}
  {#if ours && theirs && swipes}
    <div
      class="frame"
      style:--shape={ours.width / ours.height}
      role="img"
      aria-label="The mirror’s picture on the left, the server’s on the right"
    >
      <canvas {@attach paint(ours)} style:clip-path="inset(0 {100 - position}% 0 0)"></canvas>
      <canvas {@attach paint(theirs)} style:clip-path="inset(0 0 0 {position}%)"></canvas>
      <span class="seam" style:left="{position}%"></span>
    </div>
    <p>Mirror <input type="range" aria-label="Swipe" bind:value={position} /> Server</p>
  {:else if ours && theirs}
    {const { image, differing } = $derived(differenceOf(ours, theirs))}
    <div
      class="frame"
      style:--shape={ours.width / ours.height}
      role="img"
      aria-label="The pixels that differ"
    >
      <canvas {@attach paint(image)}></canvas>
    </div>
    <p>
      {formatCount(differing)} of {formatCount(image.width * image.height)} pixels differ{scale < 1
        ? ', in a reduced copy'
        : ''}.
    </p>
  {/if}
{:catch}
  <p>One of the pictures cannot be drawn.</p>
{/await}

<style>
  .frame {
    position: relative;
    display: grid;
    align-self: center;
    width: min(100%, max(200px, 100vh - 560px) * var(--shape));
    background: var(--sunken);
  }

  canvas {
    grid-area: 1 / 1;
    width: 100%;
  }

  .seam {
    position: absolute;
    inset-block: 0;
    border-left: 2px solid var(--sea);
  }

  p {
    display: flex;
    justify-content: center;
    gap: 10px;
    font-size: 13px;
  }

  input {
    width: 50%;
    accent-color: var(--sea);
  }
</style>
