// What reading the fleet's folder yields, by whatever means.
import { LifeboatError } from '#shared/errors.ts';
import type { FleetView } from '#shared/fleet.ts';
import { printable } from '#shared/format.ts';

export const MAX_NAMES = 20_000;
export const MAX_TOTAL_BYTES = 128 << 20;

export const FILE_FAULTS = ['not-a-file', 'oversized', 'unreadable'] as const;

export interface FolderFile {
  name: string;
  /** By the folder's clock, in milliseconds. Undefined if the server does not say. */
  modifiedAt: number | undefined;
  /** Empty for a file that is no report. */
  content: Buffer | (typeof FILE_FAULTS)[number];
}

export interface Gathered {
  transport: FleetView['transport'];
  /** How far the folder's clock is ahead of this computer's, in milliseconds. 0 if that cannot be told. */
  clockLead: number;
  /** Without hidden files, which are reports on their way in. */
  files: FolderFile[];
  /** When it was read, if not just now. */
  savedAt?: string;
}

export const isReportName = (name: string): boolean => name.endsWith('.json');

const CAUSES = {
  missing: ['not-found', 'is not there, or is no folder; check the path, and that a machine has reported'],
  unreadable: ['source-unreadable', 'cannot be read by this account; sign in as one that may'],
  huge: ['folder-unusable', 'holds more than 20,000 names or 128 MiB of reports; check the path'],
} as const;

export function folderError(cause: keyof typeof CAUSES, folder: string): LifeboatError {
  const [code, words] = CAUSES[cause];
  return new LifeboatError(code, printable(`The fleet's folder "${folder}" ${words}.`));
}
