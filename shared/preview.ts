// What a sync would do, and the words for it that the command line and the window share.
import { formatBytes, plural } from './format.ts';
import type { Finding } from './guard.ts';
import type { ChangeCounts, Unread } from './reports.ts';

export interface PreviewedPath {
  path: string;
  bytes: number;
  /** Where a moved file is now. */
  from?: string;
}

export interface SyncPreview {
  name: string;
  outcome: 'previewed';
  transport: 'helper' | 'sftp';
  /** When the server was scanned, in ISO 8601. */
  at: string;
  changes: ChangeCounts;
  /** All of each kind, or the first, as was asked. */
  paths: Record<keyof ChangeCounts, PreviewedPath[]>;
  /** Files that are missing or edited in `current/`, and would be put back. */
  mended: number;
  unreadCount: number;
  unread: Unread[];
  /** On what can be told without fetching the files. */
  wouldHold: boolean;
  findings: Finding[];
  /** Changed files whose content the guard would still read as they arrive. */
  unjudged: number;
  /** The files whose content is not on this disk, at their full size. */
  fetchFiles: number;
  fetchBytes: number;
  /** As measured just now, and the limit in force. Null if there was nothing to measure with, or is no limit. */
  bytesPerSecond: number | null;
  limit: number | null;
  /** For every byte of `fetchBytes` at that rate. Null if the rate is unknown. */
  estimatedSeconds: number | null;
  /** What the preview itself cost. */
  wireBytes: number;
}

/** Rounds up, as a bound must: 1.9 hours is not "1 hour". */
function roundedUp(seconds: number): string {
  const [noun, length] = (
    [
      ['day', 86_400],
      ['hour', 3600],
      ['minute', 60],
    ] as const
  ).find(([, unit]) => seconds >= 2 * unit) ?? ['second', 1];
  const count = Math.max(1, Math.ceil(seconds / length));
  return plural(count, noun);
}

export function describeEstimate(preview: SyncPreview): { headline: string; caveat: string | undefined } {
  const { fetchFiles, fetchBytes, estimatedSeconds, bytesPerSecond, limit, transport } = preview;
  if (fetchBytes === 0) return { headline: 'No file content needs to cross the link.', caveat: undefined };
  const size = `Up to ${formatBytes(fetchBytes)} to fetch, in ${plural(fetchFiles, 'file')}`;
  if (estimatedSeconds === null)
    return { headline: `${size}.`, caveat: 'The link could not be measured, so the time is unknown.' };
  const pace =
    limit !== null && limit <= (bytesPerSecond ?? Infinity)
      ? `the limit of ${formatBytes(limit)}/s`
      : `the ${formatBytes(bytesPerSecond ?? 0)}/s that a short sample just measured`;
  const savings = transport === 'helper' ? 'deltas, compression and what' : 'what';
  return {
    headline: `${size}: about ${roundedUp(estimatedSeconds)} at most.`,
    caveat: `That is an upper bound for the transfer at ${pace}. It leaves out the savings from ${savings} an interrupted sync already fetched.`,
  };
}

export function describeGuard({ wouldHold, unjudged }: SyncPreview): string {
  if (wouldHold) return 'The guard would hold this sync, and leave the copy as it is.';
  if (unjudged === 0) return 'The guard would let this sync through.';
  return `The guard has no objection so far. It would also read ${plural(unjudged, 'changed file')} on arrival.`;
}
