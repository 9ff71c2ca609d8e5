// Compares the target with what is wanted, by content. It changes nothing.
import type { Amount, PathTrouble } from '#shared/restore.ts';
import type { Meter } from '../meter.ts';
import type { Guess } from '../plan/identify.ts';
import type { Remote } from '../remote/remote.ts';
import type { Doomed } from '../replaced/keeper.ts';
import { type Entry, hashOf, isFile, type Located, wholeSeconds } from '../tree/entry.ts';
import { type BytePath, display } from '../tree/names.ts';
import { linkGroupOf } from './link-group.ts';
import type { Owners } from './owners.ts';
import { type Pair, pairs, type Sides } from './pairs.ts';
import type { Prover, Wrong } from './prover.ts';
import { Growth } from './room.ts';

export const NOT_READ = 'the target could not read it, or it changed while it was being hashed';

export type Standing = 'missing' | 'same' | 'differs' | 'clash' | 'blocked';

/** The files that only a hash can tell from what is wanted. */
export function* guessesIn(all: Iterable<Pair>): Generator<Guess> {
  for (const { want, have } of all) {
    if (isFile(want) && isFile(have) && want.entry.size === have.entry.size)
      yield { file: have, hash: hashOf(want.entry) };
  }
}

/** `wrong` is the answer to `guessesIn`. */
export function standingOf({ want, have, isClash, blocked }: Pair, wrong: Wrong): Standing {
  if (blocked !== undefined) return 'blocked';
  if (!have) return 'missing';
  if (isClash) return 'clash';
  const [wanted, found] = [want.entry, have.entry];
  if (wanted.kind === 'folder') return 'same';
  if (wanted.kind === 'link')
    return found.kind === 'link' && found.target === wanted.target ? 'same' : 'differs';
  if (found.kind !== 'file' || found.size !== wanted.size) return 'differs';
  if (!wrong.has(want.path)) return 'same';
  return wrong.get(want.path) === undefined ? 'blocked' : 'differs';
}

/** Whole seconds are all that every target keeps. */
const sameDate = (a: Entry, b: Entry): boolean => wholeSeconds(a.mtime) === wholeSeconds(b.mtime);
const sameOwner = (a: Entry, b: Entry): boolean => a.uid === b.uid && a.gid === b.gid;

interface Terms {
  prover: Prover;
  owners: Owners;
  overwrite: boolean;
  /** Folders that an interrupted run made. This one gives them their attributes in any case. */
  inherited: Set<BytePath>;
}

export class Survey {
  readonly missing: Amount = { files: 0, bytes: 0 };
  readonly replacing: Amount = { files: 0, bytes: 0 };
  readonly present: Amount = { files: 0, bytes: 0 };
  otherAttributes = 0;
  otherFolderModes = 0;
  otherOwners = 0;
  readonly differing: string[] = [];
  readonly overwriting: string[] = [];
  readonly blocked: PathTrouble[] = [];
  /** Every path that the restore leaves as it is, though it is not as wanted. */
  readonly left = new Set<BytePath>();
  /** What an overwrite changes, and so must save first. */
  readonly doomed = new Map<BytePath, Doomed>();
  /** Those that will be made, or opened for writing, and so have the wrong mode until the end. */
  readonly unsettledFolders: BytePath[] = [];
  /** For each group of hard links, a name that the target already has right. */
  readonly anchors = new Map<string, BytePath>();
  readonly drafts: Located[] = [];
  readonly growth = new Growth();
  /** How many files of each size will be written. */
  readonly sizes = new Map<number, number>();

  readonly owners: Owners;
  readonly overwrite: boolean;
  private readonly inherited: Set<BytePath>;
  private readonly specials: Set<BytePath>;

  private constructor(
    readonly sides: Sides,
    readonly wrong: Wrong,
    { owners, overwrite, inherited }: Terms,
  ) {
    this.owners = owners;
    this.overwrite = overwrite;
    this.inherited = inherited;
    this.specials = new Set(sides.view.specials);
  }

  static async take(remote: Remote, sides: Sides, terms: Terms, meter: Meter): Promise<Survey> {
    const { files, bytes } = sides.view.root.tree;
    meter.begin('comparing', { files, bytes });
    const wrong = await terms.prover.check(remote, guessesIn(pairs(sides, { skipsMissing: true })));
    const survey = new Survey(sides, wrong, terms);
    for (const pair of pairs(sides, { onDraft: (draft) => survey.drafts.push(draft) })) {
      survey.add(pair);
      const pause = meter.breathe();
      if (pause) await pause;
    }
    for (const draft of survey.drafts) survey.growth.frees(draft);
    for (const group of survey.anchors.keys()) survey.growth.links(group);
    return survey;
  }

  private add(pair: Pair): void {
    const { want, have } = pair;
    const { path, entry } = want;
    const standing = standingOf(pair, this.wrong);
    if (standing === 'blocked') {
      this.left.add(path);
      if (entry.kind !== 'folder' || this.specials.has(path))
        this.blocked.push({ path: display(path), detail: pair.blocked ?? NOT_READ });
    } else if (!have) {
      if (entry.kind === 'folder') this.unsettledFolders.push(path);
      else this.willWrite(this.missing, want);
    } else if (standing === 'same') this.addSame(pair, have);
    else if (standing === 'clash' || !this.overwrite) {
      this.left.add(path);
      this.differing.push(display(path));
    } else {
      this.willWrite(this.replacing, want);
      this.growth.frees(have);
      this.overwriting.push(display(path));
      const found = isFile(have) ? { ...have, entry: { ...have.entry, hash: this.wrong.get(path) } } : have;
      this.doomed.set(path, { found, like: isFile(want) ? want : undefined });
    }
  }

  private addSame({ want, isChosen }: Pair, have: Located): void {
    const { path } = want;
    const entry = this.owners.of(want.entry);
    const sameMode = entry.mode === have.entry.mode;
    const isOwned = sameOwner(entry, have.entry);
    const resets = this.overwrite && isChosen;
    const counts = isChosen && !this.inherited.has(path);
    if (counts && !isOwned) this.otherOwners++;
    if (entry.kind === 'folder') {
      if (sameMode && !(entry.mode & 0o200)) this.unsettledFolders.push(path);
      if (counts && !sameMode) this.otherFolderModes++;
      if (resets && !(sameMode && isOwned)) this.doomed.set(path, { found: have, attributesOnly: true });
      return;
    }
    this.present.files++;
    if (entry.kind === 'link' && resets && !isOwned)
      this.doomed.set(path, { found: have, attributesOnly: true });
    if (entry.kind !== 'file' || !isFile(have)) return;
    this.present.bytes += entry.size;
    const isAlike = sameMode && sameDate(entry, have.entry);
    if (!isAlike) this.otherAttributes++;
    if (resets && !(isAlike && isOwned)) {
      const found = { ...have, entry: { ...have.entry, hash: entry.hash } };
      this.doomed.set(path, { found, attributesOnly: true });
    }
    const group = linkGroupOf(entry);
    if (group && (isAlike || resets) && !this.anchors.has(group)) this.anchors.set(group, path);
  }

  private willWrite(amount: Amount, want: Located): void {
    const { entry } = want;
    amount.files++;
    this.growth.writes(entry, this.sides.wanted.sources.holesIn(want));
    if (entry.kind !== 'file') return;
    amount.bytes += entry.size;
    this.sizes.set(entry.size, (this.sizes.get(entry.size) ?? 0) + 1);
  }
}
