// What an owner does to a mirror by hand.
import { LifeboatError } from '#shared/errors.ts';
import type { LocalEdit } from '#shared/reports.ts';
import { leavesOf, removeAll, withFile } from '../disk/files.ts';
import { flushFolder } from '../disk/flush.ts';
import { withPin } from '../guard/pins.ts';
import { chooseSnapshot } from '../history/when.ts';
import { refuseIfStopped } from '../policy/enforce.ts';
import { forgetRefusals } from '../ssh/keys/refusals.ts';
import { snapshotId } from '../store/snapshot.ts';
import { Store } from '../store/store.ts';
import { display, join, partsOf } from '../tree/names.ts';
import { loadMirror } from './mirror.ts';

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

export function listEdits(home: string, name: string): LocalEdit[] {
  const { layout } = loadMirror(home, name);
  return [...leavesOf(layout.setAside)].map(({ path, size }) => {
    const [batch = '', ...parts] = partsOf(path).map(display);
    const setAsideAt = batch.replace(/T(\d\d)-(\d\d)-([\d.]+Z).*/, 'T$1:$2:$3');
    return { path: parts.join('/'), setAsideAt, size, location: display(join(layout.setAside, path)) };
  });
}

/** Returns those that it discarded. */
export function discardEdits(home: string, name: string): Promise<LocalEdit[]> {
  return Store.write(loadMirror(home, name), ({ layout }) => {
    const edits = listEdits(home, name);
    removeAll(layout.setAside);
    return edits;
  });
}
