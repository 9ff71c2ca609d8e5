// Learns from the server, without fetching them, which changed files have content that is already here.
import { chunks } from '../collections.ts';
import { EMPTY_HASH, type Hash, hashOfHashes } from '../hash.ts';
import type { Computer, Remote } from '../remote/remote.ts';
import { hashOf, type LocatedFile } from '../tree/entry.ts';
import { type BytePath, nameOf } from '../tree/names.ts';
import { arrivals, relatedToArrivals, type Trees } from './arrivals.ts';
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
  // A few hashes cost less than the round trip that a failed group would add.
  const doubtful = new Set(guesses.length > GROUP_FILES ? await refute(computer, guesses) : guesses);
  for (const guess of guesses) if (!doubtful.has(guess)) into.set(guess.file.path, guess.hash);
  await askHashes(
    remote,
    [...doubtful].map(({ file }) => file),
    into,
  );
}

interface Departed {
  byName: Map<string, Hash>;
  sizes: Set<number>;
}

function departedOf(sides: Trees, removed: Iterable<LocatedFile>): Departed {
  const namesakes = relatedToArrivals(sides, removed, ({ entry }) => [entry.name]);
  const sizes = new Set<number>();
  for (const { entry } of removed) sizes.add(entry.size);
  return {
    byName: new Map(namesakes.map(({ entry }) => [`${entry.size}/${entry.name}`, hashOf(entry)])),
    sizes,
  };
}

/** The hashes of those arrivals for which knowing it could spare a transfer, or show that a file only moved. */
export async function identify(
  remote: Remote,
  sides: Trees,
  removed: Iterable<LocatedFile>,
  library: Library,
): Promise<Hashes> {
  const hashes: Hashes = new Map();
  let departed: Departed | undefined;
  const guesses: Guess[] = [];
  const unguessed: LocatedFile[] = [];
  const ask = (computer: Computer): Promise<unknown> =>
    Promise.all([
      guesses.length > 0 && confirm(remote, computer, guesses.splice(0), hashes),
      askHashes(remote, unguessed.splice(0), hashes),
    ]);
  for (const { before, after: file } of arrivals(sides)) {
    const { size, hash: known } = file.entry;
    if (known !== undefined) continue;
    if (size === 0) hashes.set(file.path, EMPTY_HASH);
    if (size === 0 || !remote.computer) continue;
    departed ??= departedOf(sides, removed);
    const inPlace = before?.entry.size === size ? before.entry : undefined;
    const hash =
      (inPlace?.mtime === file.entry.mtime ? inPlace.hash : undefined) ??
      library.withSizeAndDate(file)?.hash ??
      inPlace?.hash ??
      departed.byName.get(`${size}/${nameOf(file.path)}`);
    if (hash) guesses.push({ file, hash });
    else if (library.hasSize(size) || (!before && departed.sizes.has(size))) unguessed.push(file);
    if (guesses.length + unguessed.length >= FILES_PER_REQUEST) await ask(remote.computer);
  }
  if (remote.computer) await ask(remote.computer);
  return hashes;
}
