import type { CallInput } from '#shared/api.ts';

/** The form as it is typed. */
export interface Draft {
  name: string;
  source: string;
  folder: string;
  excludes: string;
  sshConfig: string;
  transport: 'auto' | 'helper' | 'sftp';
}

export const EMPTY_DRAFT: Draft = {
  name: '',
  source: '',
  folder: '',
  excludes: '',
  sshConfig: '',
  transport: 'auto',
};

export function toRequest(draft: Draft): Omit<CallInput<'addMirror'>, 'jobId' | 'hostKey'> {
  return {
    name: draft.name.trim(),
    source: draft.source.trim(),
    folder: draft.folder.trim(),
    excludes: draft.excludes.split('\n').flatMap((line) => line.trim() || []),
    sshConfig: draft.sshConfig.trim() || undefined,
    transport: draft.transport,
  };
}
