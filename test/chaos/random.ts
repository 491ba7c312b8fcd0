import { hash } from 'node:crypto';

/** The same seed gives the same choices. */
export class Random {
  private drawn = 0;

  constructor(private readonly seed: string) {}

  /** From 0, and below 1. */
  next() {
    return hash('sha256', `${this.seed} ${this.drawn++}`, 'buffer').readUInt32BE() / 2 ** 32;
  }

  below(limit: number) {
    return Math.floor(this.next() * limit);
  }

  pick<T>(items: T[]) {
    return items[this.below(items.length)]!;
  }

  /** Every item once, in any order, again and again. */
  *deal<T>(items: T[]): Generator<T, never> {
    for (;;) for (const left = [...items]; left.length > 0;) yield left.splice(this.below(left.length), 1)[0]!;
  }
}
