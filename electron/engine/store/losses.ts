import { plural } from '#shared/format.ts';
import type { Hash } from '../hash.ts';
import { type BytePath, display } from '../tree/names.ts';
import { isLitter } from './litter.ts';
import type { Store } from './store.ts';

/** A version that should go into history, but was no longer in `current/` to be taken. */
export interface Loss {
  path: BytePath;
  hash: Hash;
}

export function reportLosses(store: Store, losses: Loss[]): void {
  if (losses.length === 0) return;
  const change = { lost: [...new Set([...store.state.lost, ...losses.map(({ hash }) => hash)])] };
  const named = losses.filter(({ path }) => !isLitter(path));
  if (!named[0]) return store.update(change);
  const files = `${plural(named.length, 'file')}, such as ${display(named[0].path)}`;
  const message = `History lacks the last version of ${files}: it was edited or removed in current/ before the server's change arrived.`;
  store.notify('version-lost', message, change);
}
