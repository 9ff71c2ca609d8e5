import { crc32, deflateSync } from 'node:zlib';
import type { Random } from './random.ts';

type Colour = readonly [red: number, green: number, blue: number];

const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
const EIGHT_BIT_RGB = Buffer.of(8, 2, 0, 0, 0);

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
}

/** A real PNG, so that whoever opens the copy sees pictures. Grain makes it weigh what renders do. */
function png(width: number, height: number, random: Random, paint: (x: number, y: number) => Colour): Buffer {
  // Each row opens with its filter type, 0 for none.
  const rowBytes = 1 + 3 * width;
  const rows = new Uint8ClampedArray(rowBytes * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      paint(x / width, y / height).forEach((level, channel) => {
        rows[y * rowBytes + 1 + 3 * x + channel] = level + random.between(-3, 3);
      });
    }
  }
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk('IHDR', Buffer.concat([uint32(width), uint32(height), EIGHT_BIT_RGB])),
    chunk('IDAT', deflateSync(Buffer.from(rows.buffer))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** A low sun over the sea. */
export function frame(random: Random): Buffer {
  const horizon = 0.5 + random.fraction() / 5;
  const sun = 0.2 + random.fraction() * 0.6;
  const warmth = random.between(80, 190);
  return png(96, 54, random, (x, y) => {
    if (y > horizon) {
      const glitter = Math.max(0, 1 - 9 * Math.abs(x - sun)) * (60 + 40 * Math.sin(y * 120));
      return [20 + glitter * 1.6, 60 + glitter, 110 - 40 * y];
    }
    if (Math.hypot((x - sun) * 1.8, y - horizon + 0.15) < 0.08) return [250, 235, 190];
    return [60 + (warmth * y) / horizon, 90 + (70 * y) / horizon, 170 - (50 * y) / horizon];
  });
}

export function texture(random: Random): Buffer {
  const [red, green, blue] = [random.between(60, 200), random.between(60, 180), random.between(40, 160)];
  const stripes = random.between(20, 70);
  return png(96, 96, random, (x, y) => {
    const shade = 28 * Math.sin(x * stripes + 2 * Math.sin(y * 9));
    return [red + shade, green + shade, blue + shade];
  });
}
