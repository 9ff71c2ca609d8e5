// Matching for a file that is to be sent. The server still hashes and this end still searches, so the roles of the
// two files are swapped: the blocks are the old file's, and the place to look for them is the new one.
import { answerLength, type ByteSource, type Copy, lengthOf, type Question } from './blocks.ts';
import { joined, Matcher } from './matcher.ts';

export class UpwardMatcher {
  /** The parts of the new file that stand in the old, in order and not overlapping. */
  copies: Copy[] = [];
  private readonly matcher: Matcher;

  constructor(
    oldSize: number,
    private readonly newSize: number,
    cautious: boolean,
  ) {
    this.matcher = new Matcher({ start: 0, end: oldSize }, newSize, cautious, true);
  }

  /** Much of the old file may be unmatched when little of the new one is. */
  nextQuestion(): Question | undefined {
    const question = this.matcher.nextQuestion();
    return question && answerLength(question) < this.newSize - lengthOf(this.copies) ? question : undefined;
  }

  async learn(question: Question, hashes: Buffer, content: ByteSource): Promise<void> {
    await this.matcher.learn(question, hashes, content);
    const turned = this.matcher.copies.map(({ start, end, from }) => ({
      start: from,
      end: from + end - start,
      from: start,
    }));
    this.copies = joined(
      copiesFrom(
        0,
        turned.sort((a, b) => a.start - b.start || b.end - a.end),
      ),
    );
  }
}

/** Trims copies, which are in order, so that they cover each byte from `offset` on at most once. */
export function copiesFrom(offset: number, copies: Copy[]): Copy[] {
  let covered = offset;
  return copies.flatMap(({ start, end, from }) => {
    if (end <= covered) return [];
    const overlap = Math.max(0, covered - start);
    covered = end;
    return [{ start: start + overlap, end, from: from + overlap }];
  });
}
