// On a reinstalled server the same people may have other numbers, so owners go by name.
import type { Accounts, Target } from '../target/target.ts';
import type { View } from '../target/view.ts';
import type { Entry } from '../tree/entry.ts';

const SET_ID = 0o6000;

type Names = Record<string, string>;

/** An SFTP server that knows no names, as in a chroot, lists the number in the name's place. */
const named = (names: Names): Names =>
  Object.fromEntries(Object.entries(names).filter(([number, name]) => name !== number));

/** Null for a number that is someone else's on the target, while its own name is unknown there. */
function renumbering(recorded: Names, there: Names): Map<number, number | null> {
  const numbers = new Map(Object.entries(there).map(([number, name]) => [name, Number(number)]));
  const changes = new Map<number, number | null>();
  for (const [number, name] of Object.entries(recorded)) {
    if (there[number] === name) continue;
    const now = numbers.get(name) ?? (number in there ? null : undefined);
    if (now !== undefined) changes.set(Number(number), now);
  }
  return changes;
}

export class Owners {
  private readonly users: Map<number, number | null>;
  private readonly groups: Map<number, number | null>;

  /** What has no rightful owner on the target goes to the `keeper` of its top folder. */
  constructor(
    recorded: Accounts,
    there: Accounts,
    private readonly keeper: Pick<Entry, 'uid' | 'gid'>,
  ) {
    this.users = renumbering(named(recorded.users), named(there.users));
    this.groups = renumbering(named(recorded.groups), named(there.groups));
  }

  /** A target that cannot be asked shows only the names of those who own something on it. */
  static async on(target: Target, view: View, { users, groups }: Accounts): Promise<Owners> {
    return new Owners({ users, groups }, (await target.accounts?.({ users, groups })) ?? view, view.root);
  }

  isOrphan({ uid, gid }: Entry): boolean {
    return this.users.get(uid) === null || this.groups.get(gid) === null;
  }

  /** The entry with the target's numbers. A program never becomes set-id to another than its own owner. */
  of<Kind extends Entry>(entry: Kind): Kind {
    const [uid, gid] = [this.users.get(entry.uid), this.groups.get(entry.gid)];
    if (uid === undefined && gid === undefined) return entry;
    return {
      ...entry,
      uid: uid === null ? this.keeper.uid : (uid ?? entry.uid),
      gid: gid === null ? this.keeper.gid : (gid ?? entry.gid),
      mode: entry.kind === 'file' && this.isOrphan(entry) ? entry.mode & ~SET_ID : entry.mode,
    };
  }
}
