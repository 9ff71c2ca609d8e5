import { chunks, inParallel, sum } from '../collections.ts';
import { answerLength, type ByteSource } from '../delta/blocks.ts';
import type { Matcher } from '../delta/matcher.ts';
import { type Content, tryContent } from '../disk/source.ts';
import type { Computer } from '../remote/remote.ts';
import type { LocatedFile } from '../tree/entry.ts';

const ANSWER_BYTES = 4 << 20;
const LANES = { count: 4, leastBytes: 1 << 20 };

export interface Delta {
  file: LocatedFile;
  matcher: Matcher;
  openBasis: () => Content | undefined;
}

/** A server's file, whose blocks are looked for in some content here. */
export interface Quest {
  file: LocatedFile;
  matcher: Pick<Matcher, 'nextQuestion' | 'learn'>;
  /** Truthy if the content could be read. */
  lend: (search: (content: ByteSource) => Promise<boolean>) => Promise<boolean | undefined>;
}

export function matchAll(computer: Computer, deltas: Delta[]): Promise<void> {
  return searchAll(
    computer,
    deltas.map((delta) => ({ ...delta, lend: (search) => tryContent(delta.openBasis, search) })),
  );
}

/**
 * In a few lanes at once, so that the server's hashing, the line and the search here overlap. A thin line gets one
 * lane: files that share text share hashes, which compress only within an answer.
 */
export async function searchAll(computer: Computer, deltas: Quest[]): Promise<void> {
  const sizeOf = ({ file }: Quest): number => file.entry.size;
  const share = computer.isLineThin
    ? Infinity
    : Math.max(LANES.leastBytes, sum(deltas, sizeOf) / LANES.count);
  await inParallel([...chunks(deltas, share, sizeOf)], LANES.count + 1, (lane) =>
    matchInStep(computer, lane),
  );
}

/** One request a round for all the files, so that round trips do not grow with their number. */
async function matchInStep(computer: Computer, deltas: Quest[]): Promise<void> {
  for (let active = deltas; active.length > 0;) {
    const asking = active.flatMap((delta) => {
      const question = delta.matcher.nextQuestion();
      return question ? [{ ...delta, question }] : [];
    });
    active = [];
    for (const some of chunks(asking, ANSWER_BYTES, ({ question }) => answerLength(question))) {
      const answers = await computer.hashBlocks(some);
      for (const [index, delta] of some.entries()) {
        const hashes = answers[index];
        // A file that cannot be read, at either end, keeps its gaps. Fetching those finds out why.
        if (!hashes) continue;
        const learned = await delta.lend((basis) =>
          delta.matcher.learn(delta.question, hashes, basis).then(() => true),
        );
        if (learned) active.push(delta);
      }
    }
  }
}
