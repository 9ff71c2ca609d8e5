// From the times of a drill's restores to that of a full recovery. Pure.
import type { RecoveryEstimate } from '#shared/drill.ts';
import { type Bounds, LARGE_BYTES } from './sample.ts';

export interface Timed extends Bounds {
  seconds: number;
}

/** `runs` are one or two restores: of small files, of large ones, or of the whole `tree`. */
export function estimateRecovery(runs: Timed[], tree: Bounds, isWhole: boolean): RecoveryEstimate | null {
  const [a, b] = runs;
  if (!a) return null;
  if (isWhole) return { seconds: a.seconds, basis: 'whole' };
  if (!b) {
    // All of the time is laid to files, or all to bytes, whichever comes to more.
    const [byFiles, byBytes] = [tree.files / a.files, tree.bytes / Math.max(1, a.bytes)];
    const lacksLarge = a.bytes < a.files * LARGE_BYTES && byBytes > 2 * byFiles;
    return { seconds: a.seconds * Math.max(byFiles, byBytes), basis: lacksLarge ? 'bound' : 'sample' };
  }
  const [small, large] = a.bytes / a.files < b.bytes / b.files ? [a, b] : [b, a];
  const solved =
    (small.files * large.seconds - large.files * small.seconds) /
    (small.files * large.bytes - large.files * small.bytes);
  // Noise can solve to a cost below zero. The large run's own rate is then the safe one.
  const secondsPerByte =
    solved > 0 ? Math.min(solved, large.seconds / large.bytes) : large.seconds / large.bytes;
  const secondsPerFile = Math.max(0, small.seconds - secondsPerByte * small.bytes) / small.files;
  const seconds = secondsPerFile * tree.files + secondsPerByte * tree.bytes;
  return { seconds, basis: 'sample', secondsPerFile, secondsPerByte };
}
