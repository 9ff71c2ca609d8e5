export const PHASE_LABELS = {
  connecting: 'Connecting',
  reconnecting: 'Reconnecting',
  scanning: 'Looking for changes',
  comparing: 'Comparing',
  copying: 'Copying',
  committing: 'Saving',
  verifying: 'Reading back',
  repairing: 'Repairing',
  saving: 'Saving what will be replaced',
  restoring: 'Restoring',
  proving: 'Proving',
  recording: 'Held. Recording what the server holds',
  checking: 'Running the drill’s command',
  pruning: 'Pruning',
  packing: 'Packing history',
  erasing: 'Erasing',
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
