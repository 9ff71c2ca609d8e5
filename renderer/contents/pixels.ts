import type { Picture } from '#shared/api/files.ts';

const LONGEST_SIDE = 2000;

export function decodePicture({ base64 }: Picture): Promise<ImageBitmap> {
  const text = atob(base64);
  return createImageBitmap(new Blob([new Uint8Array(text.length).map((_, index) => text.charCodeAt(index))]));
}

/** Gives the canvas that shape, made smaller if it is huge. Returns the scale. */
export function fitCanvas(
  canvas: HTMLCanvasElement,
  { width, height }: { width: number; height: number },
): number {
  const scale = Math.min(1, LONGEST_SIDE / Math.max(width, height));
  canvas.width = Math.ceil(width * scale);
  canvas.height = Math.ceil(height * scale);
  return scale;
}
