import type { ShortfallTally } from '#shared/restore.ts';
import { EXAMPLES } from '../store/state.ts';
import type { Shortfall } from '../target/target.ts';
import { type BytePath, display } from '../tree/names.ts';

/** An account that may not set owners falls short on every file, so only examples are kept. */
export class Shortfalls {
  private readonly byKind = new Map<Shortfall, ShortfallTally>();

  add(kind: Shortfall, path: BytePath): void {
    const tally = this.byKind.get(kind) ?? { kind, count: 0, examples: [] };
    this.byKind.set(kind, tally);
    if (tally.count++ < EXAMPLES) tally.examples.push(display(path) || '.');
  }

  get all(): ShortfallTally[] {
    return [...this.byKind.values()];
  }
}
