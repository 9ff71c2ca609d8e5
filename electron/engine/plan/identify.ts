// Learns from the server, without fetching them, which changed files have content that is already here.
import { chunks } from '../collections.ts';
import { EMPTY_HASH, type Hash, hashOfHashes } from '../hash.ts';
import type { Computer, Remote } from '../remote/remote.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, nameOf } from '../tree/names.ts';
import type { Arrival } from './arrivals.ts';
import type { Library } from './library.ts';

const GROUP_FILES = 64;
const FILES_PER_REQUEST = 1 << 16;

export interface Guess {
  file: LocatedFile;
  hash: Hash;
}

export type Hashes = Map<BytePath, Hash>;

export async function askHashes(remote: Remote, files: LocatedFile[], into: Hashes): Promise<void> {
  for (const some of chunks(files, FILES_PER_REQUEST)) {
    const answers = await remote.hash(some);
    some.forEach(({ path }, index) => {
      const answer = answers[index];
      if (typeof answer === 'object') into.set(path, answer.hash);
    });
  }
}

/** Asks for one hash over each group of guesses, and returns the guesses of the groups that were not all right. */
export async function refute(
  computer: Computer,
  guesses: Guess[],
  groupFiles = GROUP_FILES,
): Promise<Guess[]> {
  const groups = [...chunks(guesses, groupFiles)];
  const answers = await computer.hashGroups(groups.map((group) => group.map(({ file }) => file)));
  return groups
    .filter((group, index) => answers[index] !== hashOfHashes(group.map(({ hash }) => hash)))
    .flat();
}

async function confirm(remote: Remote, computer: Computer, guesses: Guess[], into: Hashes): Promise<void> {
  for (const some of chunks(guesses, FILES_PER_REQUEST)) {
    // A few hashes cost less than the round trip that a failed group would add.
    const doubtful = new Set(some.length > GROUP_FILES ? await refute(computer, some) : some);
    for (const guess of some) if (!doubtful.has(guess)) into.set(guess.file.path, guess.hash);
    await askHashes(
      remote,
      [...doubtful].map(({ file }) => file),
      into,
    );
  }
}

/** The hashes of those arrivals for which knowing it could spare a transfer, or show that a file only moved. */
export async function identify(
  remote: Remote,
  arrivals: Iterable<Arrival>,
  removed: LocatedFile[],
  library: Library,
): Promise<Hashes> {
  const hashes: Hashes = new Map();
  const removedByName = new Map(removed.map(({ entry }) => [`${entry.size}/${entry.name}`, hashOf(entry)]));
  const removedSizes = new Set(removed.map(({ entry }) => entry.size));
  const guesses: Guess[] = [];
  const unguessed: LocatedFile[] = [];
  for (const { before, after: file } of arrivals) {
    const { size, hash: known } = file.entry;
    if (known !== undefined) continue;
    if (size === 0) hashes.set(file.path, EMPTY_HASH);
    if (size === 0 || !remote.computer) continue;
    const inPlace = before?.entry.size === size ? before.entry : undefined;
    const hash =
      (inPlace?.mtime === file.entry.mtime ? inPlace.hash : undefined) ??
      library.withSizeAndDate(file)?.hash ??
      inPlace?.hash ??
      removedByName.get(`${size}/${nameOf(file.path)}`);
    if (hash) guesses.push({ file, hash });
    else if (library.hasSize(size) || (!before && removedSizes.has(size))) unguessed.push(file);
  }
  if (remote.computer)
    await Promise.all([
      confirm(remote, remote.computer, guesses, hashes),
      askHashes(remote, unguessed, hashes),
    ]);
  return hashes;
}
