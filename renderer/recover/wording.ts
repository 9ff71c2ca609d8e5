import type { Story, Work } from '#shared/api/recover.ts';
import type { ShortfallTally } from '#shared/restore.ts';
import type { Option } from '../ui/Options.svelte';

export const STORY_OPTIONS: Option<Story>[] = [
  {
    value: 'gone',
    title: 'Files are gone from the server',
    text: 'Lifeboat puts back what is missing, and leaves the rest alone. If you are not sure, start here.',
  },
  {
    value: 'worked',
    title: 'The server was restored from a backup, or people have worked since',
    text: 'Lifeboat sorts damage from new work, and asks you only where it cannot tell.',
  },
  {
    value: 'new-server',
    title: 'The server is new, or was reinstalled',
    text: 'Lifeboat fills it from your copy. It may have another address, account and key.',
  },
  {
    value: 'folder',
    title: 'I want the files in a folder on this computer',
    text: 'An external disk will do. No server is needed.',
  },
];

const ONLY_READS = 'This only looks. Nothing is being changed.';
const WHOLE_FILES =
  'You can cancel at any time, and carry on later. A file takes its place only once it is whole.';
const SAVES_FIRST = `Each file is saved beside your copy before it is replaced. ${WHOLE_FILES}`;

export const WORK_WORDS: Record<Work, { doing: string; noun: string; comfort: string }> = {
  preview: { doing: 'Making the plan', noun: 'The plan', comfort: ONLY_READS },
  fill: { doing: 'Putting the files back', noun: 'The restore', comfort: WHOLE_FILES },
  overwrite: { doing: 'Replacing the files that differ', noun: 'The restore', comfort: SAVES_FIRST },
  compare: { doing: 'Comparing every file', noun: 'The comparison', comfort: ONLY_READS },
  check: { doing: 'Checking the plan against the server', noun: 'The check', comfort: ONLY_READS },
  apply: { doing: 'Putting the server right', noun: 'Applying the plan', comfort: SAVES_FIRST },
  undo: { doing: 'Putting back what was replaced', noun: 'The undo', comfort: SAVES_FIRST },
};

export const SHORTFALLS: Record<ShortfallTally['kind'], string> = {
  owner: 'The owner or group',
  mode: 'The permissions',
  date: 'The date',
  'hard-link': 'The hard link',
};
