export const PHASE_LABELS = {
  connecting: 'Connecting',
  reconnecting: 'Reconnecting',
  scanning: 'Looking for changes',
  comparing: 'Comparing',
  copying: 'Copying',
  committing: 'Saving',
  verifying: 'Reading back',
  repairing: 'Repairing',
  restoring: 'Restoring',
  pruning: 'Pruning',
  packing: 'Packing history',
} as const;

export type Phase = keyof typeof PHASE_LABELS;

export interface Progress {
  phase: Phase;
  files: number;
  bytes: number;
  /** Null while the size of the work is unknown. */
  totalFiles: number | null;
  totalBytes: number | null;
  wireBytes: number;
  /** How fast `bytes` has grown lately. */
  bytesPerSecond: number;
  secondsLeft: number | null;
  currentPath: string | null;
}
