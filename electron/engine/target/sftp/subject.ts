import type { Attributes, Settable } from '../../remote/sftp/attributes.ts';
import { NANOSECONDS, wholeSeconds } from '../../tree/entry.ts';
import type { Held, Subject } from '../steps/attributes.ts';
import { ifRefused } from './writer.ts';

/** SFTP 3 counts seconds from 1970 in 32 bits, which last until 2106. */
const LAST_SECOND = 2 ** 32 - 1;

/** A server takes requests about one file in order, so each step is one round trip. */
export function subjectOf(
  set: (wanted: Settable) => Promise<void>,
  look: () => Promise<Attributes>,
): Subject {
  const after = async (...wishes: Settable[]): Promise<Held> => {
    const setting = Promise.all(wishes.map((wanted) => set(wanted).catch(ifRefused)));
    const [, { mode, uid, gid, mtime }] = await Promise.all([setting, look()]);
    return { mode: mode & 0o7777, uid, gid, mtime: BigInt(mtime) * NANOSECONDS };
  };
  return {
    setOwners: (uid, gid) => after({ owners: [uid, gid] }),
    setModeAndDate: (mode, time) => {
      const mtime = Math.max(0, Math.min(LAST_SECOND, Number(wholeSeconds(time))));
      return after({ mtime }, ...(mode === undefined ? [] : [{ mode }]));
    },
  };
}
