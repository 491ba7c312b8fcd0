export interface Load {
  count: number;
  concurrency: number;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** Does the action `count` times, and gives the median of its durations in milliseconds. */
export async function drive(
  { count, concurrency }: Load,
  action: (index: number) => Promise<unknown>,
): Promise<number> {
  const durations: number[] = [];
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) {
      const began = performance.now();
      await action(next++);
      durations.push(performance.now() - began);
    }
  };
  await Promise.all(Array.from({ length: concurrency }, lane));
  return median(durations);
}

/** The median time of an action on its own, after as many runs again to warm up. */
export async function latency(count: number, action: (index: number) => Promise<unknown>): Promise<number> {
  await drive({ count, concurrency: 1 }, action);
  return drive({ count, concurrency: 1 }, action);
}
