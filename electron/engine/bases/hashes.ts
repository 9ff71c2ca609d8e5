// Gives a scan's files their hashes, asking the server only for those that nothing here already knows.
import { chunks } from '../collections.ts';
import { type Hash, hashOfHashes } from '../hash.ts';
import type { Meter } from '../meter.ts';
import type { Prospect } from '../prospect/prospect.ts';
import { treeOf } from '../remote/listing.ts';
import type { Computer, Miss, Remote } from '../remote/remote.ts';
import {
  type Entry,
  type FolderEntry,
  isFile,
  type Located,
  type LocatedFile,
  type TreeRef,
} from '../tree/entry.ts';
import type { BytePath } from '../tree/names.ts';
import { Drafts } from '../tree/trees.ts';
import { atRoot, childrenOf, finder, walkFiles } from '../tree/walk.ts';
import { type Listing, readerOf } from './chain.ts';

const FILES_PER_REQUEST = 1 << 14;

type Find = (path: BytePath) => Located | undefined;

const finderIn = (last: Listing | undefined): Find =>
  last ? finder(readerOf([last]), last.root) : () => undefined;

/** As for the copy itself: the same stamp, size and date prove that a file has not changed. */
function recall(inLast: Find, { path, entry }: LocatedFile): Hash | undefined {
  const old = inLast(path)?.entry;
  if (old?.kind !== 'file') return undefined;
  return old.stamp === entry.stamp && old.size === entry.size && old.mtime === entry.mtime
    ? old.hash
    : undefined;
}

/** Asks only those questions that `known` has no answer to. */
async function unlessKnown<Question, Answer>(
  questions: Question[],
  known: (question: Question) => Answer | undefined,
  ask: (questions: Question[]) => Promise<Answer[]>,
): Promise<Answer[]> {
  const answers = questions.map(known);
  const open = questions.filter((_, index) => answers[index] === undefined);
  const fresh = (open.length > 0 ? await ask(open) : []).values();
  return answers.map((answer) => answer ?? (fresh.next().value as Answer));
}

/** Stands in for `remote`, so that a held server does not hash all of a restored tree again at every sync. */
export function recalling(remote: Remote, last: Listing | undefined): Remote {
  const { computer } = remote;
  if (!computer || !last?.header.hashed) return remote;
  const inLast = finderIn(last);
  const ofFile = (file: LocatedFile): { hash: Hash } | Miss | undefined => {
    const hash = recall(inLast, file);
    return hash === undefined ? undefined : { hash };
  };
  const ofGroup = (group: LocatedFile[]): Hash | undefined => {
    const hashes = group.flatMap((file) => recall(inLast, file) ?? []);
    return hashes.length === group.length ? hashOfHashes(hashes) : undefined;
  };
  const hash: Remote['hash'] = (files) => unlessKnown(files, ofFile, (open) => remote.hash(open));
  const hashGroups: Computer['hashGroups'] = (groups) =>
    unlessKnown(groups, ofGroup, (open) => computer.hashGroups(open));
  return Object.create(remote, {
    hash: { value: hash },
    computer: { value: Object.create(computer, { hashGroups: { value: hashGroups } }) },
  }) as Remote;
}

/**
 * The scanned tree with a hash on every file, or over SFTP alone on none. A file that would not be hashed is left
 * out. Folders that are as in `last` are its own, and are not in `trees`.
 */
export async function hashedTree(
  { trees: scanned, scan, plan, rotted }: Prospect,
  remote: Remote,
  last: Listing | undefined,
  meter: Meter,
): Promise<{ trees: Drafts; root: FolderEntry; unhashed: BytePath[] }> {
  const hashed = remote.computer !== undefined;
  const inLast = finderIn(last?.header.hashed === hashed ? last : undefined);
  const asInLast = ({ path, entry }: Located): TreeRef | undefined => {
    const old = treeOf(inLast(path)?.entry);
    return entry.kind === 'folder' && old?.stamp === entry.tree.stamp ? old : undefined;
  };
  // A rotted file has kept the stamp of the copy's content.
  const suspect = new Set(rotted.map(({ path }) => path));
  // The plan knows what has not changed since the copy, and what the server's group hashes showed it to have.
  const known = (file: LocatedFile): Hash | undefined =>
    recall(inLast, file) ?? (suspect.has(file.path) ? undefined : plan.hashOf(file));

  const asked = new Map<BytePath, Hash>();
  const unhashed: BytePath[] = [];
  function* unknown(): Generator<LocatedFile> {
    for (const file of walkFiles(scanned, atRoot(scan.root), (item) => !asInLast(item)))
      if (!known(file)) yield file;
  }
  for (const files of chunks(hashed ? unknown() : [], FILES_PER_REQUEST)) {
    const answers = await remote.hash(files);
    files.forEach(({ path, entry }, index) => {
      const answer = answers[index];
      if (typeof answer === 'object') asked.set(path, answer.hash);
      else if (answer !== 'vanished') unhashed.push(path);
      meter.add(1, entry.size);
    });
  }

  const trees = new Drafts(scanned);
  async function rebuilt(folder: Located): Promise<TreeRef> {
    await meter.breathe();
    const entries: Entry[] = [];
    for (const item of childrenOf(scanned, folder)) {
      const entry = { ...item.entry, alias: undefined };
      if (entry.kind === 'folder') entry.tree = asInLast(item) ?? (await rebuilt(item));
      if (entry.kind === 'file' && isFile(item)) {
        entry.hash = hashed ? (asked.get(item.path) ?? known(item)) : undefined;
        if (hashed && !entry.hash) continue;
      }
      entries.push(entry);
    }
    return trees.write(entries);
  }
  const top = atRoot(scan.root);
  return { trees, root: { ...scan.root, tree: asInLast(top) ?? (await rebuilt(top)) }, unhashed };
}
