import fs from 'node:fs';
import path from 'node:path';
import type { Page } from '@playwright/test';
import { sha256 } from '../../electron/engine/hash.ts';
import {
  catalogForWriting,
  draftRecord,
  nextRecordNumber,
  publishRecord,
} from '../../electron/engine/store/books.ts';
import { layoutOf } from '../../electron/engine/store/layout.ts';
import { logRun } from '../../electron/engine/store/log.ts';
import { rootOf } from '../../electron/engine/store/snapshot.ts';
import { encodeTree } from '../../electron/engine/tree/codec.ts';
import type { Site } from '../rig/site.ts';

export const HOSTILE = '<img src=x onerror=document.title=1>\u202e\n.txt';
export const HOSTILE_SHOWN = '<img src=x onerror=document.title=1>\\u202e\\x0a.txt';

export function put(site: Site, name: string, content: string | Buffer) {
  fs.mkdirSync(path.dirname(site.at('tree', name)), { recursive: true });
  fs.writeFileSync(site.at('tree', name), content);
}

export const openTab = (page: Page, tab: string) =>
  page.evaluate((hash) => (location.hash = hash), `#/mirror/film/${tab}`);
export const list = (page: Page, name: string) => page.getByRole('listbox', { name, exact: true });
export const row = (page: Page, name: string, hasText: string | RegExp) =>
  list(page, name).getByRole('option').filter({ hasText });

/** A run whose snapshot is `count` files in one folder. It goes straight into the books: a sync would take minutes. */
export function addHugeSnapshot(site: Site, count: number) {
  const layout = layoutOf(site.at('film'));
  const catalog = catalogForWriting(layout);
  const [head, number] = [catalog.head(), nextRecordNumber(layout, catalog)];
  const root = rootOf(catalog, head);
  catalog.close();
  const file = {
    kind: 'file',
    mode: 0o644,
    uid: 0,
    gid: 0,
    mtime: 0n,
    size: 0,
    linkGroup: 0,
    stamp: 0,
    hash: sha256(''),
  };
  const names = Array.from({ length: count }, (_, index) => `frame.${index + 1}.exr`).sort();
  const folder = encodeTree(names.map((name) => ({ ...file, name })));
  const top = encodeTree([{ ...root, tree: folder.ref }]);
  const [at, changes] = [new Date().toISOString(), { added: count, changed: 0, removed: 0, moved: 0 }];
  const snapshot = {
    ...head,
    number: head.number + 1,
    takenAt: at,
    top: top.ref.id,
    files: count,
    bytes: 0,
    changes,
  };
  const trees = [folder, top].map(({ ref, body }) => ({ id: ref.id, body }));
  draftRecord(layout, { checkpoint: false, snapshots: [snapshot], dropped: [] }, trees);
  publishRecord(layout, number);
  catalogForWriting(layout).close();
  logRun(layout, { job: 'sync', at, outcome: 'synced', snapshot: `s${snapshot.number}`, changes });
}
