import type { Picture } from '#shared/api/files.ts';
import { decodePicture, fitCanvas } from '../../contents/pixels.ts';

const FADED_ALPHA = 50;
const CHANGED = [230, 0, 126, 255];

/** Both pictures at one scale, on one frame that holds either. */
export async function pixelsOf(
  ...pictures: [Picture, Picture]
): Promise<{ frames: ImageData[]; scale: number }> {
  const bitmaps = await Promise.all(pictures.map(decodePicture));
  const canvas = document.createElement('canvas');
  const scale = fitCanvas(canvas, {
    width: Math.max(...bitmaps.map(({ width }) => width)),
    height: Math.max(...bitmaps.map(({ height }) => height)),
  });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  const frames = bitmaps.map((bitmap) => {
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.drawImage(bitmap, 0, 0, bitmap.width * scale, bitmap.height * scale);
    bitmap.close();
    return context.getImageData(0, 0, canvas.width, canvas.height);
  });
  return { frames, scale };
}

/** The first picture faded, with every pixel that differs in the second picked out. */
export function differenceOf(first: ImageData, second: ImageData): { image: ImageData; differing: number } {
  const image = new ImageData(first.data.slice(), first.width, first.height);
  const [ours, theirs] = [new Uint32Array(first.data.buffer), new Uint32Array(second.data.buffer)];
  let differing = 0;
  for (let pixel = 0; pixel < ours.length; pixel++) {
    if (ours[pixel] === theirs[pixel]) image.data[4 * pixel + 3] = FADED_ALPHA;
    else {
      image.data.set(CHANGED, 4 * pixel);
      differing++;
    }
  }
  return { image, differing };
}
