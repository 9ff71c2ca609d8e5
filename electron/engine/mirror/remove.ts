import { refuseToRemove } from '../policy/enforce.ts';
import { findRegistration, mirrorNames, registrationOf, unregister } from './registry.ts';

/**
 * Takes a mirror off this user's list. It never touches the mirror's folder, so that may be away. Returns the
 * folder, or null if the entry could not be read.
 */
export function removeMirror(home: string, name: string): { name: string; folder: string | null } {
  const entry = mirrorNames(home).includes(name) ? findRegistration(home, name) : registrationOf(home, name);
  if (entry) refuseToRemove(home, { name, folder: entry.folder });
  unregister(home, name);
  return { name, folder: entry?.folder ?? null };
}
