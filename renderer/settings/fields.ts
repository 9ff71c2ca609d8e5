export interface FieldSpec {
  /** As in `lifeboat set`. */
  key: string;
  label: string;
  hint: string;
  control?: 'short' | 'patterns' | 'switch' | 'transport' | 'file' | 'folder' | 'hours' | 'rates';
}

export interface Group {
  title: string;
  about: string;
  /** For what few people need: the words that unfold it. */
  folded?: string;
  fields: FieldSpec[];
}

const short = (key: string, label: string, hint: string): FieldSpec => ({
  key,
  label,
  hint,
  control: 'short',
});

export const GROUPS: Group[] = [
  {
    title: 'Schedule',
    about: 'When Lifeboat syncs by itself, and when it calls the copy stale.',
    fields: [
      short('every', 'Sync every', 'Such as 15m, 1h, 1d or never.'),
      short('stale-after', 'Stale after', 'Such as 48h or 1w.'),
      {
        key: 'live-watch',
        label: 'Live watch',
        hint: 'Stay connected, to copy changes as they happen and to raise the alarm during a mass deletion.',
        control: 'switch',
      },
    ],
  },
  {
    title: 'Speed',
    about: 'How much of the line this mirror may take. A change reaches a running sync within seconds.',
    fields: [
      short('limit', 'Speed limit', 'Bytes a second, such as 500K or 2M, or none.'),
      {
        key: 'limit-times',
        label: 'Limits by time of day',
        hint: 'In local time, the first row that fits replaces the limit above. A limit of none lifts it.',
        control: 'rates',
      },
      {
        key: 'back-off',
        label: 'Back off when the line is busy',
        hint: 'Use what the line has to spare, and slow down as soon as a video call would start to lag.',
        control: 'switch',
      },
    ],
  },
  {
    title: 'Quiet and budget',
    about: 'When Lifeboat stays off the line. A sync that you ask for always runs.',
    fields: [
      {
        key: 'quiet-hours',
        label: 'Quiet hours',
        hint: 'A scheduled sync stops when they begin, and carries on afterwards.',
        control: 'hours',
      },
      short('budget', 'Monthly data budget', 'Both directions, such as 50GB, or none.'),
      short('budget-day', 'Day it starts again', 'Of the month, from 1 to 31.'),
    ],
  },
  {
    title: 'What is copied',
    about: 'One pattern a line, as in .gitignore.',
    fields: [
      {
        key: 'excludes',
        label: 'Leave out',
        hint: 'Never copied. What the copy holds of it moves into history; free that under Space, below.',
        control: 'patterns',
      },
      {
        key: 'scratch',
        label: 'Scratch',
        hint: 'Copied, but with no guard and no history.',
        control: 'patterns',
      },
      {
        key: 'priority',
        label: 'Copy first',
        hint: 'Fetched before anything else, such as /scripts/.',
        control: 'patterns',
      },
    ],
  },
  {
    title: 'Server',
    about: 'Where the project lives, and how to reach it.',
    fields: [
      { key: 'source', label: 'Folder on the server', hint: 'user@host:path or ssh://user@host:port/path.' },
      { key: 'transport', label: 'Transfer method', hint: '', control: 'transport' },
      {
        key: 'ssh-config',
        label: 'SSH configuration file',
        hint: 'Leave it empty to use your own.',
        control: 'file',
      },
    ],
  },
  {
    title: 'History',
    about: 'How long earlier versions are kept.',
    fields: [
      short('keep.all-hours', 'Hours of every snapshot', 'All are kept this long.'),
      short('keep.daily-days', 'Days of daily snapshots', 'Then one a day is kept.'),
      short('keep.weekly-weeks', 'Weeks of weekly snapshots', 'Then one a week.'),
      short('keep.max-size', 'Largest size of history', 'Such as 200G, or none.'),
      short('keep.free-space', 'Space to leave free', 'Such as 20G, or auto.'),
    ],
  },
  {
    title: 'Drills',
    about: 'A drill restores a sample of the copy into scratch space, and checks every file.',
    fields: [
      short('drill.every', 'Drill every', 'Such as 1w, 30d or never.'),
      short('drill.timeout', 'Time limit for the command', 'Such as 10m or 2h.'),
      {
        key: 'drill.command',
        label: 'Command that must succeed',
        hint: 'Such as a build. It runs on this computer, as you, in the restored tree, so each drill restores all of it.',
      },
      {
        key: 'drill.scratch',
        label: 'Folder for drills',
        hint: 'Leave it empty to use Lifeboat’s own folder. Whatever a drill puts there, it removes.',
        control: 'folder',
      },
    ],
  },
  {
    title: 'Alerts elsewhere',
    about: 'For when nobody is at this computer.',
    fields: [
      { key: 'webhook', label: 'Webhook', hint: 'An address that is sent each alert.' },
      {
        key: 'heartbeat',
        label: 'Heartbeat',
        hint: 'An address that is called after each good sync, so that silence raises an alarm.',
      },
    ],
  },
  {
    title: 'Guard',
    about: 'What makes a sync stop and ask. Where a limit has two parts, both must be reached.',
    folded: 'Show the limits',
    fields: [
      short('guard.gone-share', 'Many files gone: share', 'Of the copy’s files, such as 10%.'),
      short('guard.gone-files', 'Many files gone: number', 'Files, over 30 days.'),
      short('guard.most-gone-share', 'Most files gone: share', 'This one protects small projects.'),
      short('guard.most-gone-files', 'Most files gone: number', 'Files, over 30 days.'),
      short('guard.gone-bytes-share', 'Much data gone: share', 'Of the copy’s size.'),
      short('guard.gone-bytes', 'Much data gone: size', 'Such as 1G.'),
      short('guard.mangled-share', 'Files mangled: share', 'Emptied, cut off or turned to noise.'),
      short('guard.mangled-files', 'Files mangled: number', 'Files, over 24 hours.'),
      short('guard.silent-files', 'Files changed silently', 'Under the same size and date.'),
      short('guard.back-in-time-files', 'Files gone back in time', 'To an earlier date or version.'),
    ],
  },
  {
    title: 'Server commands',
    about: 'Run there around each sync, say to take and drop a file-system snapshot.',
    folded: 'Show the commands',
    fields: [
      { key: 'before-sync', label: 'Before a sync', hint: 'If it fails, nothing is synced.' },
      { key: 'after-sync', label: 'After a sync', hint: 'It runs even if the sync failed.' },
    ],
  },
];
