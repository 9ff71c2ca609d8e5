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
