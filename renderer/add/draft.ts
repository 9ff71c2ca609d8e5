/** What has been typed and picked so far. */
export interface Draft {
  server: string;
  sshConfig: string;
  transport: 'auto' | 'helper' | 'sftp';
  /** On the server. Empty is the account's home folder. */
  path: string;
  /** The patterns of what was unticked in the tree. */
  unticked: string[];
  patterns: string;
  name: string;
  folder: string;
  everySeconds: number | null;
  /** A copy to start from. Empty is none. */
  seed: string;
  moveSeed: boolean;
}

export const EMPTY_DRAFT: Draft = {
  server: '',
  sshConfig: '',
  transport: 'auto',
  path: '',
  unticked: [],
  patterns: '',
  name: '',
  folder: '',
  everySeconds: 3600,
  seed: '',
  moveSeed: false,
};

export const SCHEDULES = [
  { value: 900, label: 'Every 15 minutes' },
  { value: 3600, label: 'Every hour' },
  { value: 6 * 3600, label: 'Every 6 hours' },
  { value: 86_400, label: 'Every day' },
  { value: null, label: 'Only by hand' },
];

/** Spaces are left for the engine to judge: a pattern may end in an escaped one. */
export function linesOf(text: string): string[] {
  return text.split('\n').flatMap((line) => (line.trim() ? line.trimStart() : []));
}

export function excludesOf({ patterns, unticked }: Draft): string[] {
  return [...linesOf(patterns), ...unticked];
}

/** A name for the mirror of a folder, which no other mirror has. */
export function suggestName(path: string, taken: string[]): string {
  const last = path.split('/').at(-1) ?? '';
  const base = /[\p{L}\p{N}][\p{L}\p{M}\p{N} ._-]{0,49}/u.exec(last)?.[0].trim() ?? 'mirror';
  const isTaken = (name: string): boolean =>
    taken.some((other) => other.toLowerCase() === name.toLowerCase());
  let name = base;
  for (let number = 2; isTaken(name); number++) name = `${base}-${number}`;
  return name;
}
