/** Lets work through in the order that it came, as long as the weight of what is under way fits `capacity`. */
export class Gate {
  private load = 0;
  private readonly waiting: { weight: number; admit: () => void }[] = [];

  constructor(private readonly capacity: number) {}

  get isIdle(): boolean {
    return this.load === 0;
  }

  /** Each call needs its `leave`. What outweighs the whole capacity goes through alone. */
  enter(weight = 1): Promise<void> {
    return new Promise((admit) => {
      this.waiting.push({ weight, admit });
      this.admitNext();
    });
  }

  leave(weight = 1): void {
    this.load -= weight;
    this.admitNext();
  }

  async pass<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.enter();
    try {
      return await work();
    } finally {
      this.leave();
    }
  }

  private admitNext(): void {
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      if (!this.isIdle && this.load + next.weight > this.capacity) return;
      this.waiting.shift();
      this.load += next.weight;
      next.admit();
    }
  }
}
