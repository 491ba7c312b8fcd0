import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { afterFault, afterOverflow, afterRefusal, type Attempt, modelsOf, type NextAttempt } from './attempts.js';
import type { AgentDocument } from './documents.js';

const models = ['first', 'second'];
const setback = (attempt: Attempt = {}, message = 'no') => ({ attempt, models, message });
const again = (next: NextAttempt) => next as Extract<NextAttempt, { type: 'again' }>;
const CHAIN = { preferred: 'a', fallbacks: ['b', 'a', 'c'] };

test.each<[AgentDocument['model'], string | undefined, string[] | null, object]>([
  ['a', 'default', null, ['a']],
  [undefined, 'default', null, ['default']],
  [CHAIN, 'default', null, ['a', 'b', 'c']],
  [CHAIN, 'default', ['c', 'b'], ['b', 'c']],
  [CHAIN, 'default', ['d'], { code: 'model_not_allowed', message: expect.stringContaining('may use: d') }],
  [undefined, undefined, null, { code: 'model_error', message: expect.stringContaining('BATON_MODEL') }],
  [undefined, '', null, { code: 'model_error', message: expect.stringContaining('BATON_MODEL') }],
])('the model %j, the default %j and the allowance %j give %j', (model, fallback, allowed, expected) => {
  expect(modelsOf({ description: '', model }, fallback, allowed)).toEqual(expected);
});

test('a fallback starts afresh, and the error says what was wrong with each model', () => {
  const next = again(afterRefusal(setback({ faults: 3, since: 1, overflows: 2, tooLong: 9 }, 'bad key')));
  expect(next).toEqual({ type: 'again', attempt: { model: 1, givenUp: [expect.any(String)] }, afterMs: 0 });
  expect(afterRefusal(setback(next.attempt, 'unknown'))).toEqual({
    type: 'fail',
    error: { code: 'model_error', message: 'Model "first": bad key\nModel "second": unknown' },
  });
});

test('each model is tried for its whole time and no longer, without haste', () => {
  const jitters = fc.infiniteStream(fc.double({ min: 0, max: 1, noNaN: true }));
  const property = fc.property(fc.nat(300_000), jitters, (retryMs, jitter) => {
    let [now, tries] = [0, 0];
    let next: NextAttempt = { type: 'again', attempt: {}, afterMs: 0 };
    for (; next.type === 'again'; tries++) {
      expect(next.afterMs).toBeLessThanOrEqual(15_000);
      now += next.afterMs;
      next = afterFault(setback(next.attempt), { now, retryMs, jitter: jitter.next().value });
    }
    expect(now).toBe(models.length * retryMs);
    expect(tries).toBeLessThanOrEqual(models.length * (7 + retryMs / 7500));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a pause is waited out, unless it outlasts the time for retries', () => {
  const after = (pauseMs: number) => again(afterFault(setback(), { now: 0, retryMs: 60_000, jitter: 0, pauseMs }));
  expect(after(60_000)).toMatchObject({ attempt: { faults: 1 }, afterMs: 60_000 });
  expect(after(61_000)).toMatchObject({
    attempt: { model: 1, givenUp: [expect.stringContaining('61 s')] },
    afterMs: 0,
  });
});

test('a request that was too long is sent again only while it shrinks', () => {
  const { attempt } = again(afterOverflow(setback(), 5000));
  expect(afterOverflow(setback(attempt), 4000)).toMatchObject({ attempt: { overflows: 2, tooLong: 4000 } });
  expect(afterOverflow(setback(attempt), 5000)).toMatchObject({ attempt: { model: 1 } });
  expect(afterOverflow(setback({ ...attempt, overflows: 10 }), 4000)).toMatchObject({ attempt: { model: 1 } });
});
