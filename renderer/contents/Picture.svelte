<!-- @component Decoded to pixels and drawn, so that the content policy need allow no picture from outside. -->
<script lang="ts">
  import type { Picture } from '#shared/api/files.ts';
  import { decodePicture, fitCanvas } from './pixels.ts';

  const { picture, label }: { picture: Picture; label: string } = $props();
  let undrawable = $state(false);

  function draw(canvas: HTMLCanvasElement): () => void {
    let wanted = true;
    undrawable = false;
    decodePicture(picture).then(
      (bitmap) => {
        if (wanted) {
          fitCanvas(canvas, bitmap);
          canvas.getContext('2d')?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
        }
        bitmap.close();
      },
      () => (undrawable ||= wanted),
    );
    return () => (wanted = false);
  }
</script>

<figure>
  <div role="img" aria-label="The picture, {label}">
    <canvas hidden={undrawable} {@attach draw}></canvas>
  </div>
  <figcaption class="muted">
    {label} · {undrawable
      ? 'This picture cannot be drawn. It is as it was stored.'
      : `${picture.width} × ${picture.height}`}
  </figcaption>
</figure>

<style>
  figure {
    display: grid;
    grid-template: 1fr auto / minmax(0, 1fr);
  }

  div {
    display: flex;
    align-items: center;
    justify-content: center;
    min-height: 140px;
    padding: 12px;
    border-radius: var(--radius-small);
    background: var(--sunken);
  }

  canvas {
    max-width: 100%;
    max-height: 340px;
    object-fit: contain;
  }

  figcaption {
    margin-top: 6px;
    font-size: 13px;
    text-align: center;
  }
</style>
