import type { ErrorCode, Failure } from '#shared/errors.ts';

export type FieldName = 'name' | 'source' | 'folder' | 'sshConfig' | 'seed';

/** Where each failure is shown. Any other goes at the foot of the form. */
const FIELDS: Partial<Record<ErrorCode, FieldName>> = {
  'bad-name': 'name',
  'name-taken': 'name',
  'bad-source': 'source',
  unreachable: 'source',
  'source-missing': 'source',
  'source-unreadable': 'source',
  'bad-ssh-config': 'sshConfig',
  'folder-not-empty': 'folder',
  'folder-nested': 'folder',
  'folder-unusable': 'folder',
  'seed-unusable': 'seed',
  'not-a-mirror': 'folder',
  'newer-format': 'folder',
};

export function errorsByField(failure: Failure | null): Partial<Record<FieldName, string>> {
  const field = failure && FIELDS[failure.code];
  return field ? { [field]: failure.message } : {};
}
