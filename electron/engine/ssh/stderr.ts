export const STDERR_KEPT = 4096;

/** Only the end is kept: it says why a program ended, and a chatty one cannot fill the memory. */
export function lastOfStderr(earlier: Buffer, more: Buffer): Buffer<ArrayBuffer> {
  return Buffer.concat([earlier, more]).subarray(-STDERR_KEPT);
}
