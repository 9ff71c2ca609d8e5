// The edits that were set aside, one at a time. An edit's key is its path under `set-aside/`, in bytes.
import type { EditRow, Preview } from '#shared/api/files.ts';
import { LifeboatError } from '#shared/errors.ts';
import { firstRows } from '#shared/pages.ts';
import { disk } from '../disk/disk.ts';
import { leavesOf, readWhole } from '../disk/files.ts';
import type { Mirror } from '../mirror/mirror.ts';
import type { Layout } from '../store/layout.ts';
import { removeEdit } from '../store/remove-edit.ts';
import { Store } from '../store/store.ts';
import { type BytePath, display } from '../tree/names.ts';
import { MAX_PREVIEW_BYTES, previewOf } from './preview.ts';
import { contentOf, inNewest, trulyUnder } from './view.ts';

const pathInTree = (key: BytePath): BytePath => key.slice(key.indexOf('/') + 1) as BytePath;

/** Newest first. */
export function editRows(layout: Layout): EditRow[] {
  return firstRows(leavesOf(layout.setAside))
    .map(({ path: key, size }) => ({
      key,
      path: display(pathInTree(key)),
      setAsideAt: key.replace(/T(\d\d)-(\d\d)-([\d.]+Z).*/s, 'T$1:$2:$3'),
      size,
    }))
    .sort((a, b) => Date.parse(b.setAsideAt) - Date.parse(a.setAsideAt) || (a.key < b.key ? -1 : 1));
}

export function placeOfEdit(layout: Layout, key: BytePath): BytePath {
  const place = trulyUnder(layout.setAside, key);
  if (place && !disk.lstat(place)?.isDirectory()) return place;
  throw new LifeboatError('not-found', 'That edit is no longer there. The copy is not affected.');
}

/** Compared with the server's version, where the copy has one. */
export async function previewEdit(layout: Layout, key: BytePath): Promise<Preview> {
  const place = placeOfEdit(layout, key);
  const stats = disk.lstat(place);
  if (stats?.isSymbolicLink()) return { kind: 'link', target: display(disk.readlink(place)) };
  if (stats && stats.size > MAX_PREVIEW_BYTES) return { kind: 'none', cause: 'too-large' };
  const content = stats?.isFile() && readWhole(place);
  if (!content) return { kind: 'none', cause: 'not-a-file' };
  const original = await inNewest(layout, pathInTree(key));
  const before = original && (await contentOf(layout, original));
  return previewOf(content, typeof before === 'string' ? null : before);
}

export function discardEdit(mirror: Mirror, key: BytePath): Promise<void> {
  return Store.write(mirror, ({ layout }) => {
    // The key comes from the window, so it is first shown to name an edit.
    placeOfEdit(layout, key);
    removeEdit(layout, key);
  });
}
