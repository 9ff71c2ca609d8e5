// Counts the files that the guard takes shares of, and no more of them than a verdict needs. Pure.
import type { LocatedFile } from '../tree/entry.ts';
import type { Charge, Total } from './judge.ts';

const FIRST_PART = 2000;
const GROWTH = 8;

export class Census {
  private readonly counted: Total = { files: 0, bytes: 0 };
  private complete = false;

  /** Scratch files and litter must not be among `files`, or they would pad the total. */
  constructor(private readonly files: Iterator<LocatedFile, unknown>) {}

  whole(): Total {
    return this.countTo(Infinity);
  }

  /** Whether the whole copy passes. A share only shrinks as its total grows, so it does as soon as a part does. */
  acquits(passes: (copy: Total) => boolean): boolean {
    for (let part = Math.max(FIRST_PART, this.counted.files); ; part *= GROWTH) {
      if (passes(this.countTo(part))) return true;
      if (this.complete) return false;
    }
  }

  charges(against: (copy: Total) => Charge[]): Charge[] {
    return this.acquits((copy) => against(copy).length === 0) ? [] : against(this.whole());
  }

  private countTo(files: number): Total {
    const { counted } = this;
    while (!this.complete && counted.files < files) {
      const next = this.files.next();
      if (next.done) this.complete = true;
      else {
        counted.files++;
        counted.bytes += next.value.entry.size;
      }
    }
    return { ...counted };
  }
}
