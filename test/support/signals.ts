/** For a model or tool that does not answer. */
export const never = new Promise<never>(() => {});

export const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** A promise that the test resolves. */
export function gate<T = void>() {
  let open!: (value: T) => void;
  const promise = new Promise<T>((resolve) => (open = resolve));
  return Object.assign(promise, { open });
}

/** Things that happen, in order. A test can wait for one that has not happened yet. */
export class Journal<T> {
  readonly items: T[] = [];
  private next = gate();

  add(item: T) {
    this.items.push(item);
    this.next.open();
    this.next = gate();
  }

  get count() {
    return this.items.length;
  }

  /** From 1. */
  nth(position: number) {
    return this.find((_, index) => index === position - 1);
  }

  async find(matches: (item: T, index: number) => unknown): Promise<T> {
    for (let index = 0; ; index++) {
      while (index >= this.items.length) await this.next;
      if (matches(this.items[index]!, index)) return this.items[index]!;
    }
  }
}

/** For state that gives no signal: reads it until it is as wanted. The test's own time limit ends it. */
export async function eventually<T>(read: () => Promise<T> | T, isWanted: (value: T) => unknown = Boolean): Promise<T> {
  for (const end = Date.now() + 50_000; ; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const value = await read();
    if (isWanted(value)) return value;
    if (Date.now() > end) throw new Error(`Still not as wanted: ${JSON.stringify(value)}`);
  }
}
