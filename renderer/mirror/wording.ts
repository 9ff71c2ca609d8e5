import type { ChangeCounts, Note, ProblemKind, Unread } from '#shared/reports.ts';
import { changeWords } from '#shared/run-wording.ts';
import type { LastSync } from '#shared/status.ts';
import type { Notice } from '#shared/notices.ts';

export const PROBLEMS: Record<ProblemKind, string> = {
  missing: 'Missing',
  extra: 'Extra',
  damaged: 'Damaged',
  'history-missing': 'Earlier version missing',
  'history-damaged': 'Earlier version damaged',
  catalog: 'Catalog',
  'source-rotted': 'Rotted on the server',
  'source-unreadable': 'Unreadable on the server',
};

export const UNREAD_CAUSES: Record<Unread['cause'], string> = {
  unreadable: 'The server would not let it be read',
  changing: 'It kept changing while it was read',
  'too-deep': 'It lies too deep',
  rotted: 'Its content changed under the same size and date',
};

export const NOTES: Record<Note['kind'], string> = {
  'special-file': 'A socket, pipe or device',
  'outward-link': 'The link is copied, but not what it points to outside the tree',
};

export const NOTICES: Record<Notice['kind'], string> = {
  'lost-folder': 'A folder left the server',
  'silent-change': 'Files changed without a new date',
  'quiet-source': 'The server has gone quiet',
  'local-edit': 'The copy was edited by hand',
  'version-lost': 'An earlier version was lost',
  'history-shortened': 'History was shortened',
  'verify-overdue': 'A verify is overdue',
  outpaced: 'The line cannot keep up',
  seed: 'Part of the starting copy was kept aside',
  rebuilt: 'The catalog was rebuilt',
  'cloud-folder': 'The copy is in a cloud-synced folder',
  'not-private': 'Other accounts can see the copy',
  encryption: 'An encrypted disk is required',
};

export const STOPPED = 'The policy has stopped syncing';

export const SYNC_OUTCOMES: Record<LastSync['outcome'], string> = {
  synced: 'Finished',
  incomplete: 'Incomplete',
  held: 'Held',
  failed: 'Failed',
};

export function describeChanges(changes: ChangeCounts): string {
  return changeWords(changes) || 'Nothing had changed';
}
