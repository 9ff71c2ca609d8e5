// Every combination of a file's history, a bad restore and a week's work, and what is right for each. The answers
// come from what happened in the story: nothing here knows the planner's rules.
import { dice } from '../rig/trees.ts';

export interface StoryFile {
  text: string;
  /** In days from the last snapshot. */
  day: number;
}
export type Folder = Record<string, StoryFile>;
export type BaseKind = 'none' | 'hashed' | 'unhashed';
export type Story = ReturnType<typeof tell>;

const [NAME, OLD_NAME, NEW_NAME] = ['scene.txt', 'draft.txt', 'final.txt'];
const [RESTORE_DAY, WORK_DAY] = [1, 3];

function withLine(text: string, index: number, line: string) {
  const lines = text.split('\n');
  return index < lines.length - 1 ? lines.with(index, line).join('\n') : `${text}${line}\n`;
}

function versionsOf(title: string) {
  const roll = dice(title);
  const prose = () => Array.from({ length: 40 }, () => `${roll.bytes(30).toString('base64')}\n`).join('');
  const text = prose();
  return {
    ancient: { text: withLine(text, 20, 'From before the mirror began.'), day: -90 },
    first: { text, day: -60 },
    second: { text: withLine(text, 3, 'The work that only the mirror has.'), day: -10 },
    fresh: prose(),
  };
}
type Versions = ReturnType<typeof versionsOf>;

/** The folder in the first snapshot, and in the last. */
const HISTORIES: Record<string, (versions: Versions) => [Folder, Folder]> = {
  steady: ({ first }) => [{ [NAME]: first }, { [NAME]: first }],
  rotten: ({ first }) => [{ [NAME]: first }, { [NAME]: first }],
  revised: ({ first, second }) => [{ [NAME]: first }, { [NAME]: second }],
  added: ({ second }) => [{}, { [NAME]: second }],
  deleted: ({ first }) => [{ [NAME]: first }, {}],
  renamed: ({ first }) => [{ [OLD_NAME]: first }, { [NAME]: first }],
  blanked: ({ first }) => [{ [NAME]: first }, { [NAME]: { text: '', day: -10 } }],
  placeholder: () => [{ [NAME]: { text: '', day: -60 } }, { [NAME]: { text: '', day: -60 } }],
  unborn: () => [{}, {}],
};

const each = (folder: Folder, change: (file: StoryFile) => Partial<StoryFile>): Folder =>
  Object.fromEntries(Object.entries(folder).map(([name, file]) => [name, { ...file, ...change(file) }]));
const redated = (folder: Folder) => each(folder, () => ({ day: RESTORE_DAY }));
const zeroed = (folder: Folder) => each(folder, ({ text }) => ({ text: '\0'.repeat(text.length) }));

const RESTORES: Record<string, (first: Folder, last: Folder, versions: Versions) => Folder> = {
  nothing: () => ({}),
  sound: (_, last) => last,
  old: (first) => first,
  'old-redated': (first) => redated(first),
  ancient: (_, __, { ancient }) => ({ [NAME]: ancient }),
  'ancient-redated': (_, __, { ancient }) => redated({ [NAME]: ancient }),
  emptied: (_, last) => each(last, () => ({ text: '' })),
  zeroed: (_, last) => zeroed(last),
  'zeroed-redated': (_, last) => redated(zeroed(last)),
  'cut-off': (_, last) => each(last, ({ text }) => ({ text: text.slice(0, 1000) })),
};

export const EDITS: Record<string, (text: string) => string> = {
  'edit-end': (text) => withLine(text, 35, 'A week of work.'),
  'edit-start': (text) => withLine(text, 3, 'A week of work.'),
};

/** Each gets the file that the restore left, if any, and gives what stands in its place. */
const WORKS: Record<string, (name: string, file: StoryFile | undefined, versions: Versions) => Folder> = {
  none: (name, file) => (file ? { [name]: file } : {}),
  touch: (name, file) => (file ? { [name]: saved(file.text) } : {}),
  'edit-end': (name, file) => (file ? { [name]: saved(EDITS['edit-end'](file.text)) } : {}),
  'edit-start': (name, file) => (file ? { [name]: saved(EDITS['edit-start'](file.text)) } : {}),
  rewrite: (name, _, { fresh }) => ({ [name]: saved(fresh) }),
  empty: (name) => ({ [name]: saved('') }),
  shorten: (name, file) => (file ? { [name]: saved(file.text.slice(0, 410)) } : {}),
  revert: (name, _, { first }) => ({ [name]: saved(first.text) }),
  delete: () => ({}),
  rename: (_, file): Folder => (file ? { [NEW_NAME]: file } : {}),
};

function saved(text: string): StoryFile {
  return { text, day: WORK_DAY };
}

function tell(history: string, restore: string, work: string) {
  const title = `${history}/${restore}/${work}`;
  const versions = versionsOf(title);
  const [first, mirror] = HISTORIES[history](versions);
  const base = RESTORES[restore](first, mirror, versions);
  const [name = NAME] = Object.keys(base);
  return {
    title,
    history,
    restore,
    work,
    first,
    mirror,
    base,
    server: WORKS[work](name, base[name], versions),
  };
}

export const STORIES = Object.keys(HISTORIES).flatMap((history) =>
  Object.keys(RESTORES).flatMap((restore) => Object.keys(WORKS).map((work) => tell(history, restore, work))),
);

export const namesIn = ({ mirror, server }: Story) => Object.keys({ ...mirror, ...server });

export const isWorkedOn = ({ base, server }: Story, name: string) => base[name]?.text !== server[name]?.text;

/** What someone who had watched it all would choose. `person`: even they would have to ask. */
export function rightChoice(story: Story, name: string): 'either' | 'mirror' | 'server' | 'person' {
  const { history, mirror, base, server } = story;
  if (mirror[name]?.text === server[name]?.text) return 'either';
  if (mirror[name] && (history === 'rotten' || history === 'blanked')) return 'person';
  if (!isWorkedOn(story, name)) return 'mirror';
  return !mirror[name] || base[name]?.text === mirror[name].text ? 'server' : 'person';
}

/** Why the planner, which did not watch, may fairly ask. Undefined if it has all that it needs to know. */
export function excuseToAsk(story: Story, name: string, kind: BaseKind): string | undefined {
  const { restore, work, first, mirror, base, server } = story;
  if (rightChoice(story, name) === 'person' && server[name]) return 'a true conflict';
  if (!mirror[name]) return first[name] && 'history shows it deleted';
  if (story.history === 'rotten' || story.history === 'blanked') return "the mirror's own is in doubt";
  if (!server[name]) {
    if (mirror[name].text !== '' && server[NEW_NAME]?.text === mirror[name].text) return 'someone moved it';
    return kind !== 'none' && base[name] ? 'someone deleted it' : undefined;
  }
  if (isWorkedOn(story, name)) {
    if (['empty', 'shorten', 'revert'].includes(work)) return 'the work looks like damage';
    return kind === 'hashed' || (kind === 'unhashed' && mirror[name].text === '')
      ? undefined
      : 'it could be the backup';
  }
  const isRedated = server[name].day > 0;
  if (restore.startsWith('ancient'))
    return isRedated || kind !== 'hashed' || mirror[name].text === '' ? 'it could be work' : undefined;
  return isRedated && kind !== 'hashed' ? 'its date says that it could be work' : undefined;
}
