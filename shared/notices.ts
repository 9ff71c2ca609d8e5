/** Something that the owner should know, though the copy is sound. */
export interface Notice {
  kind:
    | 'lost-folder'
    | 'silent-change'
    | 'quiet-source'
    | 'local-edit'
    | 'version-lost'
    | 'history-shortened'
    | 'verify-overdue'
    | 'outpaced'
    | 'seed'
    | 'cloud-folder'
    | 'not-private'
    | 'encryption'
    | 'rebuilt';
  at: string;
  message: string;
  /** The snapshot that was pinned for it. Releasing that dismisses the notice. */
  snapshot?: string;
}
