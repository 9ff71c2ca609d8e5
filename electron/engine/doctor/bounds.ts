import { formatBytes } from '#shared/format.ts';
import type { Meter } from '../meter.ts';

export interface Bound {
  seconds: number;
  wireBytes: number;
}

/** Each of these is abandoned at either figure, whatever the line or the server does. */
export const BOUNDS = {
  listing: { seconds: 60, wireBytes: 4 << 20 },
  speed: { seconds: 15, wireBytes: 12 << 20 },
  sizing: { seconds: 10, wireBytes: 1 << 20 },
};
const WATCH_MS = 20;

/** Work that was abandoned may still be under way, so its remote is good only for closing. */
export class Abandoned {
  /** `cost` is in words, such as "2 MB in 3.5 seconds". */
  constructor(readonly cost: string) {}
}

export function within<Result>(
  bound: Bound,
  meter: Meter,
  work: () => Promise<Result>,
): Promise<Result | Abandoned> {
  const [began, bytesBefore] = [performance.now(), meter.wireBytes()];
  let watch: NodeJS.Timeout | undefined;
  const spent = new Promise<Abandoned>((resolve) => {
    watch = setInterval(() => {
      const [moved, seconds] = [meter.wireBytes() - bytesBefore, (performance.now() - began) / 1000];
      if (seconds >= bound.seconds || moved >= bound.wireBytes)
        resolve(new Abandoned(`${formatBytes(moved)} in ${seconds.toFixed(1)} seconds`));
    }, WATCH_MS);
  });
  return Promise.race([work(), spent]).finally(() => clearInterval(watch));
}
