// What an owner does to a mirror by hand.
import { LifeboatError } from '#shared/errors.ts';
import { printable } from '#shared/format.ts';
import type { LocalEdit } from '#shared/reports.ts';
import { leavesOf, removeAll, withFile } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { withPin } from '../guard/pins.ts';
import { chooseSnapshot } from '../history/when.ts';
import { loadMirror } from '../mirror/mirror.ts';
import { refuseIfStopped } from '../policy/enforce.ts';
import { forgetRefusals } from '../ssh/keys/refusals.ts';
import type { Layout } from '../store/layout.ts';
import { typedParts } from '../store/reader.ts';
import { removeEdit } from '../store/remove-edit.ts';
import { snapshotId } from '../store/snapshot.ts';
import { Store } from '../store/store.ts';
import { type BytePath, display, join, partsOf } from '../tree/names.ts';

/** Takes no lock, so that it also stops a sync that is running, before its next commit. */
export function setPaused(home: string, name: string, paused: boolean): void {
  const { layout, registration } = loadMirror(home, name);
  if (!paused) refuseIfStopped(home, { name, folder: registration.folder });
  if (paused) withFile(layout.paused, 'replace', () => undefined);
  else removeAll(layout.paused);
  flushFolder(layout.private);
  if (!paused) forgetRefusals(home);
}

/** Returns the snapshot's id. */
export function setPinned(home: string, name: string, at: string, pinned: boolean): Promise<string> {
  return Store.write(loadMirror(home, name), (store) =>
    store.healing(() => {
      const { number } = chooseSnapshot(name, store.catalog.snapshots(), at);
      const id = snapshotId(number);
      const { pins, hold, notices } = store.state;
      if (pinned)
        store.update({
          pins: withPin(pins, { snapshot: number, reason: 'Pinned by hand.', until: null, by: 'owner' }),
        });
      else if (hold?.snapshot === id) {
        throw new LifeboatError(
          'usage',
          `Snapshot ${id} is the last good copy of a held mirror; it can be released once the hold is over.`,
        );
      } else {
        store.update({
          pins: pins.filter((pin) => pin.snapshot !== number),
          notices: notices.filter((notice) => notice.snapshot !== id),
        });
      }
      return Promise.resolve(id);
    }),
  );
}

/** With `within`, a path as a person types it, only the edits there. There must then be some. */
function editsOf(layout: Layout, within?: string): { key: BytePath; edit: LocalEdit }[] {
  const all = [...leavesOf(layout.setAside)].map(({ path: key, size }) => {
    const [batch = '', ...parts] = partsOf(key).map(display);
    const setAsideAt = batch.replace(/T(\d\d)-(\d\d)-([\d.]+Z).*/, 'T$1:$2:$3');
    return {
      key,
      edit: { path: parts.join('/'), setAsideAt, size, location: display(join(layout.setAside, key)) },
    };
  });
  if (within === undefined) return all;
  const wanted = typedParts(within).join('/').normalize();
  const some = all.filter(({ edit }) => `${printable(edit.path).normalize()}/`.startsWith(`${wanted}/`));
  if (some.length > 0) return some;
  throw new LifeboatError(
    'not-found',
    `No edit of "${within}" has been set aside; leave out --path to list them all.`,
  );
}

export function listEdits(home: string, name: string, within?: string): LocalEdit[] {
  return editsOf(loadMirror(home, name).layout, within).map(({ edit }) => edit);
}

/** Returns those that it discarded. */
export function discardEdits(home: string, name: string, within?: string): Promise<LocalEdit[]> {
  return Store.write(loadMirror(home, name), ({ layout }) => {
    const edits = editsOf(layout, within);
    if (within === undefined) removeAll(layout.setAside);
    else for (const { key } of edits) removeEdit(layout, key);
    return edits.map(({ edit }) => edit);
  });
}
