export const DEFAULT_CONNECT_SECONDS = 30;
export const DEFAULT_SILENCE_MS = 48_000;
export const PINGS_IN_A_SILENCE = 4;
const LOOKS = 8;

export interface SilenceWatch {
  stop(): void;
}

/**
 * Calls `onSilence` once `heard()` has stood still for about `limitMs`. It counts looks rather than time:
 * however long this process was busy or asleep, that is one look, and waiting bytes are read before the next.
 */
export function watchSilence(heard: () => unknown, limitMs: number, onSilence: () => void): SilenceWatch {
  let last = heard();
  let silentLooks = 0;
  const timer = setInterval(() => {
    const now = heard();
    silentLooks = now === last ? silentLooks + 1 : 0;
    last = now;
    if (silentLooks < LOOKS) return;
    clearInterval(timer);
    onSilence();
  }, limitMs / LOOKS);
  return { stop: () => clearInterval(timer) };
}
