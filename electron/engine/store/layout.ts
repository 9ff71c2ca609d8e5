import { diskPath } from '../disk/files.ts';
import { type BytePath, join } from '../tree/names.ts';

export const PRIVATE_FOLDER = '.lifeboat';

const PRIVATE_PARTS = {
  identity: 'mirror.json',
  settings: 'settings.json',
  state: 'state.json',
  ledger: 'guard.json',
  drill: 'drill.json',
  paused: 'paused',
  lock: 'lock',
  yielding: 'lock.yielding',
  wanted: 'lock.wanted',
  catalog: 'catalog.db',
  records: 'records',
  history: 'history',
  setAside: 'set-aside',
  bases: 'bases',
  replaced: 'replaced',
  logs: 'logs',
  staging: 'staging',
  staged: 'staging/new',
  leftovers: 'staging/left',
  receipts: 'staging/receipts',
  draftRecord: 'staging/record',
  draftVersion: 'staging/version',
  draftReadme: 'README.new',
  journal: 'journal',
  clearedJournal: 'journal.cleared',
} as const;

/** Where everything in a mirror's folder is. docs/format.md says what each part holds. */
export type Layout = Record<keyof typeof PRIVATE_PARTS | 'root' | 'current' | 'readme' | 'private', BytePath>;

export function layoutOf(folder: string): Layout {
  const root = diskPath(folder);
  const inside = join(root, PRIVATE_FOLDER);
  const parts = Object.entries(PRIVATE_PARTS).map(([key, name]) => [key, join(inside, name)]);
  const top = { root, current: join(root, 'current'), readme: join(root, 'README.txt'), private: inside };
  return { ...(Object.fromEntries(parts) as Record<keyof typeof PRIVATE_PARTS, BytePath>), ...top };
}

/** The longest path of the tree that still fits the system's limit in the deepest place it may be put. */
export function maxPathBytes(layout: Layout): number {
  const systemLimit = process.platform === 'darwin' ? 1023 : 4095;
  return systemLimit - layout.setAside.length - '/2000-01-01T00-00-00.000Z-000/'.length;
}
