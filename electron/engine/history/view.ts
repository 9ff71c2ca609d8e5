// Reads one version of a file for the window, and finds where the newest lies.
import type { NoPreviewCause, Preview } from '#shared/api/files.ts';
import { LifeboatError } from '#shared/errors.ts';
import { disk } from '../disk/disk.ts';
import { Meter } from '../meter.ts';
import type { Layout } from '../store/layout.ts';
import { reading } from '../store/reader.ts';
import { Sources } from '../store/sources.ts';
import { isFile, type Located } from '../tree/entry.ts';
import { type BytePath, display, join, parentOf } from '../tree/names.ts';
import { itemAt, pathFinder } from './listing.ts';
import { MAX_PREVIEW_BYTES, previewOf } from './preview.ts';
import { chooseSnapshot } from './when.ts';

interface Place {
  name: string;
  layout: Layout;
}

export async function contentOf(layout: Layout, item: Located | undefined): Promise<Buffer | NoPreviewCause> {
  if (!isFile(item)) return 'not-a-file';
  if (item.entry.size > MAX_PREVIEW_BYTES) return 'too-large';
  const content = await Meter.during({ home: '' }, (meter) => new Sources(layout, meter).read(item));
  return content ?? 'no-sound-copy';
}

export async function previewVersion(
  { name, layout }: Place,
  path: BytePath,
  at: string,
  against?: string,
): Promise<Preview> {
  const [item, other] = await reading(layout, (catalog) => {
    const snapshots = catalog.snapshots();
    const find = (id: string): Located => itemAt(catalog, chooseSnapshot(name, snapshots, id), path);
    return [find(at), against === undefined ? undefined : find(against)] as const;
  });
  if (item.entry.kind === 'link') return { kind: 'link', target: display(item.entry.target) };
  const content = await contentOf(layout, item);
  if (typeof content === 'string') return { kind: 'none', cause: content };
  const before = other && (await contentOf(layout, other));
  return previewOf(content, typeof before === 'string' ? null : before);
}

export function inNewest(layout: Layout, path: BytePath): Promise<Located | undefined> {
  return reading(layout, (catalog) => {
    const head = catalog.head();
    return head && pathFinder(catalog, path)(head);
  });
}

/** `relative` under `base`, if it is there and no link or `..` lies on the way to it. */
export function trulyUnder(base: BytePath, relative: BytePath): BytePath | undefined {
  const path = join(base, relative);
  if (/(^|\/)\.{0,2}(\/|$)/.test(relative) && relative !== '') return undefined;
  if (process.platform === 'win32' && /[\\:]/.test(relative)) return undefined;
  for (let folder = parentOf(relative); folder !== ''; folder = parentOf(folder))
    if (!disk.lstat(join(base, folder))?.isDirectory()) return undefined;
  return disk.lstat(path) && path;
}

export async function placeInCopy(layout: Layout, path: BytePath): Promise<BytePath> {
  const item = await inNewest(layout, path);
  const place = item && trulyUnder(layout.current, item.place);
  if (place) return place;
  throw new LifeboatError(
    'not-found',
    `"${display(path)}" is not in the copy's folder now; restore it or take a copy, and show that.`,
  );
}
