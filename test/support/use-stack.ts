import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { Stack, type StackOptions } from './stack.js';

/** One stack for the tests of a file, or of a `describe`. Each test takes a tenant of its own. */
export function useStack(options?: StackOptions): Stack {
  const stack = new Stack(options);
  beforeAll(() => stack.start());
  afterEach(() => expect(stack.takeFaults()).toEqual([]));
  afterAll(() => stack.stop());
  return stack;
}

/** Gives a function that starts a stack for one test, which may then break it. */
export function useOwnStacks(): (options?: StackOptions) => Promise<Stack> {
  const stacks: Stack[] = [];
  afterEach(async () => {
    const used = stacks.splice(0);
    await Promise.all(used.map((stack) => stack.stop()));
    expect(used.flatMap((stack) => stack.takeFaults())).toEqual([]);
  });
  return (options) => {
    const stack = new Stack(options);
    stacks.push(stack);
    return stack.start();
  };
}
