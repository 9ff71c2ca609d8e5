// Chooses what an attempt at a file builds on.
import { Matcher, MIN_DELTA_BYTES } from '../delta/matcher.ts';
import { disk } from '../disk/disk.ts';
import { hashContent, tryContent } from '../disk/source.ts';
import type { Meter } from '../meter.ts';
import type { Local } from '../plan/library.ts';
import { fileOpener, localOpeners } from '../store/contents.ts';
import type { Layout } from '../store/layout.ts';
import type { Leftover, Staging } from '../store/staging.ts';
import type { LocatedFile } from '../tree/entry.ts';
import type { Delta } from './rounds.ts';

export interface Tries {
  /** How often it changed while being read, and how often it came out wrong. */
  looks: number;
  mismatches: number;
}

export class Starter {
  /** With `canHash`, the server proves whatever is built, so nothing need be checked beforehand. */
  constructor(
    private readonly layout: Layout,
    private readonly staging: Staging,
    private readonly canHash: boolean,
    private readonly meter: Meter,
  ) {}

  /**
   * A first attempt takes what an earlier run left as the start of the file. A second takes the first for its
   * basis, being mostly right. The third takes nothing on trust.
   */
  async start(
    file: LocatedFile,
    basis: Local | undefined,
    { looks, mismatches }: Tries,
  ): Promise<{ kept: number; delta?: Delta }> {
    const { size } = file.entry;
    const leftover = this.staging.leftover(file.place);
    const first = looks === 1 && mismatches === 0;
    let kept = 0;
    if (leftover && first && leftover.size <= size) {
      kept = this.canHash ? leftover.size : await this.receiptedLength(file, leftover);
      if (kept > 0) disk.rename(leftover.path, this.staging.pathFor(file.place));
    }
    if (!this.canHash || mismatches >= 2 || size - kept < MIN_DELTA_BYTES) return { kept };
    const useLeftover = leftover && kept === 0 && (!basis || (mismatches > 0 && leftover.size === size));
    const openers = useLeftover
      ? [fileOpener(leftover.path, this.meter)]
      : basis
        ? localOpeners(this.layout, basis.hash, basis.place, this.meter)
        : [];
    for (const openBasis of openers) {
      const basisSize = (await tryContent(openBasis, (content) => Promise.resolve(content.size))) ?? 0;
      if (basisSize < MIN_DELTA_BYTES) continue;
      return {
        kept,
        delta: {
          file,
          openBasis,
          matcher: new Matcher({ start: kept, end: size }, basisSize, mismatches > 0),
        },
      };
    }
    return { kept };
  }

  private async receiptedLength(file: LocatedFile, { path, size }: Leftover): Promise<number> {
    const receipt = this.staging.receiptFor(file, size);
    if (!receipt) return 0;
    const hash = await tryContent(fileOpener(path, this.meter), (content) =>
      hashContent(content, receipt.length),
    );
    return hash === receipt.hash ? receipt.length : 0;
  }
}
