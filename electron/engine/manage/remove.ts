import { disk } from '../disk/disk.ts';
import { findRegistration, mirrorNames, registrationOf, unregister } from '../mirror/registry.ts';
import { refuseToRemove } from '../policy/enforce.ts';
import { layoutOf } from '../store/layout.ts';

/**
 * Takes a mirror off this user's list. It never touches the mirror's folder, so that may be away. Returns the
 * folder, or null if the entry could not be read.
 */
export function removeMirror(home: string, name: string): { name: string; folder: string | null } {
  const entry = mirrorNames(home).includes(name) ? findRegistration(home, name) : registrationOf(home, name);
  // Removing one whose folder is lost is how the policy is made to start it afresh.
  if (entry && disk.lstat(layoutOf(entry.folder).identity))
    refuseToRemove(home, { name, folder: entry.folder });
  unregister(home, name);
  return { name, folder: entry?.folder ?? null };
}
