// Of any number of things on offer, keeps those nearest in size to what will be asked for. Pure.
import { firstWhere } from '../collections.ts';

export const NEIGHBOURS = 8;

export class Shelf<Item extends { size: number }> {
  private readonly expected = new Set<number>();
  private items: Item[] = [];
  private sorted = true;

  /** Call it for every size before the first offer. */
  expect(size: number): void {
    this.expected.add(size);
  }

  offer(item: Item): void {
    this.sorted = false;
    // Thinning leaves at most half of this many, so its cost is spread over the offers.
    if (this.items.push(item) > 4 * NEIGHBOURS * this.expected.size) this.thin();
  }

  /** The nearest on either side of an expected size. Of equal sizes, the earlier offer comes first. */
  around(size: number): Item[] {
    if (!this.sorted) this.items.sort((a, b) => a.size - b.size);
    this.sorted = true;
    const at = firstWhere(this.items, (item) => item.size >= size);
    return this.items.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS);
  }

  private thin(): void {
    const kept = new Set([...this.expected].flatMap((size) => this.around(size)));
    this.items = this.items.filter((item) => kept.has(item));
  }
}
