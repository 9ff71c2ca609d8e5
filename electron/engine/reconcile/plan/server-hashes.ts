// Learns the hashes of the server's files for as few bytes as the rules allow.
import { chunks, sum } from '../../collections.ts';
import { EMPTY_HASH, sha256 } from '../../hash.ts';
import type { Meter } from '../../meter.ts';
import { type Guess, refute } from '../../plan/identify.ts';
import type { Computer, Miss, Remote } from '../../remote/remote.ts';
import { type Entry, type FileEntry, isFile, type LocatedFile } from '../../tree/entry.ts';
import type { BytePath } from '../../tree/names.ts';
import { baseOf, type Case, sameSize } from './case.ts';
import { EDGE_BYTES, edgeOf } from './copies.ts';
import { download } from './download.ts';
import { isZeros } from './zeros.ts';

/** Smaller than a sync's, since after a disaster many guesses are wrong, and each spoils its group. */
const GROUP_FILES = 16;
const BATCH = { bytes: 1 << 30, leastPerFile: 1 << 17 };
const LOOKS_AGAIN = 2;

type Served = Case & { server: LocatedFile };

const isServed = (item: Case): item is Served => isFile(item.server);
const lacksHash = (item: Case): item is Served => isServed(item) && item.server.entry.hash === undefined;
const filesOf = (cases: Served[]): LocatedFile[] => cases.map(({ server }) => server);

export const servedBytes = ({ server }: Case): number => (isFile(server) ? server.entry.size : 0);

/** One request's worth at a time, so that progress shows, and files that agree are soon forgotten. */
export function inBatches<Item extends Case>(cases: Iterable<Item>): Generator<Item[]> {
  return chunks(cases, BATCH.bytes, (item) => Math.max(BATCH.leastPerFile, servedBytes(item)));
}

function noteMiss(item: Case, miss: Miss): void {
  if (miss === 'unreadable') item.isUnread = true;
  else if (item.mirror) item.obstacle ??= 'changing';
  if (miss === 'vanished') item.server = undefined;
}

async function askHashes(remote: Remote, cases: Served[], looksAgain: number): Promise<void> {
  const answers = await remote.hash(filesOf(cases));
  const changed: Served[] = [];
  cases.forEach((item, index) => {
    const answer = answers[index] ?? 'unreadable';
    if (typeof answer === 'object') item.server.entry.hash = answer.hash;
    else if (answer === 'changed' && looksAgain > 0) changed.push(item);
    else noteMiss(item, answer);
  });
  if (changed.length === 0) return;
  const entries = await remote.refresh(filesOf(changed));
  const found = changed.filter((item, index) => {
    const entry = entries[index] ?? 'unreadable';
    if (typeof entry === 'object') item.server = { ...item.server, entry };
    else noteMiss(item, entry);
    return typeof entry === 'object';
  });
  await askHashes(remote, found, looksAgain - 1);
}

/** Recorded versions of the same size, with any of the same date first. */
function lookalikes(item: Served): FileEntry[] {
  const { entry } = item.server;
  const isDatedAlike = (other: Entry): number => Number(other.mtime === entry.mtime);
  return [item.mirror?.entry, baseOf(item)?.entry]
    .filter((other): other is FileEntry => sameSize(other, entry) && (other as FileEntry).hash !== undefined)
    .sort((a, b) => isDatedAlike(b) - isDatedAlike(a));
}

async function confirmGuesses(computer: Computer, cases: Served[], rotted: Set<BytePath>): Promise<void> {
  const guesses: Guess[] = [];
  for (const item of cases) {
    const { entry } = item.server;
    const known = lookalikes(item);
    const unchanged = known.find(({ stamp, mtime }) => stamp === entry.stamp && mtime === entry.mtime);
    const hash = known[0]?.hash;
    if (unchanged && !rotted.has(item.path)) entry.hash = unchanged.hash;
    else if (hash) guesses.push({ file: item.server, hash });
  }
  const doubtful = new Set(guesses.length > 0 ? await refute(computer, guesses, GROUP_FILES) : []);
  for (const guess of guesses) if (!doubtful.has(guess)) guess.file.entry.hash = guess.hash;
}

/**
 * Enough to tell which files agree. A server that can compute hashes all that no stamp vouches for; a stamp does not
 * vouch for a file that is known to have `rotted`. Over SFTP, files of the mirror's size are downloaded.
 */
export async function hashToCompare(remote: Remote, cases: Case[], rotted: Set<BytePath>): Promise<void> {
  for (const { path, server } of cases.filter(isServed)) {
    if (server.entry.size === 0) server.entry.hash = EMPTY_HASH;
    else if (rotted.has(path)) server.entry.hash = undefined;
  }
  if (remote.computer) await confirmGuesses(remote.computer, cases.filter(lacksHash), rotted);
  const isWanted = ({ mirror, server }: Served): boolean =>
    remote.computer !== undefined || sameSize(mirror?.entry, server.entry);
  await askHashes(remote, cases.filter(lacksHash).filter(isWanted), LOOKS_AGAIN);
}

/** Those whose last bytes leave it open that they are all zeros, or the start of the mirror's. */
async function mayBeSpoilt(remote: Remote, cases: Served[]): Promise<Served[]> {
  const edges = await download(remote, filesOf(cases), edgeOf);
  return cases.filter(({ copy }, index) => {
    const edge = edges[index];
    return !edge || isZeros(edge) || sha256(edge) === copy?.edge;
  });
}

/** Over SFTP, downloads those other files whose hash could change a verdict, now that the past and base are known. */
export async function hashToJudge(remote: Remote, cases: Case[], meter: Meter): Promise<void> {
  const lostSizes = new Set(
    cases.flatMap(({ mirror, server }) => (isFile(mirror) && !server ? mirror.entry.size : [])),
  );
  const mayBeKnown = (item: Served): boolean => {
    const { mirror, server, past } = item;
    const versions = mirror || past.length > 0 ? [...past, baseOf(item)?.entry] : [];
    const { size } = server.entry;
    return (
      versions.some((other) => sameSize(other, server.entry)) ||
      (mirror ? size <= EDGE_BYTES : lostSizes.has(size))
    );
  };
  const open = cases.filter(lacksHash).filter((item) => !item.obstacle && (item.copy || !item.mirror));
  if (open.length > 0) meter.begin('comparing', { files: open.length, bytes: sum(open, servedBytes) });
  for (const batch of inBatches(open)) {
    const suspects = await mayBeSpoilt(
      remote,
      batch.filter((item) => item.mirror && !mayBeKnown(item)),
    );
    // No second look: what was read of the mirror's copy holds only for the size that was scanned.
    await askHashes(remote, [...batch.filter(mayBeKnown), ...suspects], 0);
    meter.add(batch.length, sum(batch, servedBytes));
  }
}
