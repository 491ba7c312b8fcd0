import { describe, expect, test } from '@jest/globals';
import { acceptReport, readAnswer, reportTool } from './report.js';
import type { StepContract } from './types.js';

const judge: StepContract = { verdict: { cases: ['pass', 'revise'], hasDefault: false }, slots: {} };
const lenient: StepContract = { verdict: { cases: ['pass'], hasDefault: true }, slots: {} };
const planner: StepContract = {
  slots: { topics: 'array', big: 'string' },
  choices: { big: { cases: ['true', 'false'], hasDefault: false } },
};

test('the tool tells the model its verdicts and slots', () => {
  expect(reportTool(judge).function.parameters).toMatchObject({
    properties: { verdict: { enum: ['pass', 'revise'] } },
    required: ['output', 'verdict'],
  });
  expect(reportTool(planner).function.parameters).toMatchObject({
    properties: { slots: { properties: { topics: { type: 'array' }, big: { enum: ['true', 'false'] } } } },
    required: ['output', 'slots'],
  });
});

describe('a report', () => {
  test('is accepted with a verdict in any case, or any verdict if there is a default', () => {
    expect(acceptReport(judge, { output: '', verdict: ' PASS ' })).toEqual({ report: { output: '', verdict: 'PASS' } });
    expect(acceptReport(lenient, { output: 'x', verdict: 'odd' })).toEqual({ report: { output: 'x', verdict: 'odd' } });
    expect(acceptReport(lenient, { output: 'x', verdict: null, slots: null })).toEqual({ report: { output: 'x' } });
  });

  test('has its slots turned into text', () => {
    expect(acceptReport(planner, { output: 'x', slots: { topics: ['a', 1, { b: 2 }], big: true, more: 1 } })).toEqual({
      report: { output: 'x', slots: { topics: ['a', '1', '{"b":2}'], big: 'true' } },
    });
  });

  test.each<[StepContract, unknown, string]>([
    [judge, null, 'output is required'],
    [judge, { output: 1, verdict: 'pass' }, 'output must be a string'],
    [judge, { output: 'x' }, 'verdict is missing'],
    [judge, { output: 'x', verdict: 'passable' }, 'one of "pass", "revise"'],
    [planner, { output: 'x', slots: [] }, 'slots must be an object'],
    [planner, { output: 'x', slots: { topics: 'a, b', big: true } }, 'slots.topics is missing'],
    [planner, { output: 'x', slots: { topics: [], big: 'maybe' } }, 'slots.big is "maybe"'],
    [{ slots: { toString: 'any' as const } }, { output: 'x', slots: {} }, 'slots.toString is missing'],
  ])('is refused for %j with %j', (contract, args, words) => {
    expect(acceptReport(contract, args)).toEqual({ problem: expect.stringContaining(words) });
  });
});

describe('a final answer', () => {
  test.each([
    '{"verdict": "pass"}',
    'Looks good.\n```json\n{"verdict": "pass"}\n```\n',
    'Fine.\r\nverdict: pass\r\n',
    'verdict: revise\nOn second thought:\n- **Verdict:** `pass`.',
    '## VERDICT：pass',
  ])('gives its verdict in %j', (answer) => {
    expect(readAnswer(judge, answer, false)).toEqual({ report: { output: answer, verdict: 'pass' } });
  });

  test.each(['I would pass it', 'verdict: not pass', '{"verdict": "pass"'])('%j gets one reminder', (answer) => {
    expect(readAnswer(judge, answer, false)).toEqual({ remind: expect.stringContaining('"pass", "revise"') });
    expect(readAnswer(judge, answer, true)).toMatchObject({ error: { code: 'no_verdict' } });
  });

  test('takes the default only after the reminder, unless it names a verdict', () => {
    expect(readAnswer(lenient, 'hm', false)).toHaveProperty('remind');
    expect(readAnswer(lenient, 'hm', true)).toEqual({ report: { output: 'hm' } });
    expect(readAnswer(lenient, 'verdict: odd', false)).toMatchObject({ report: { verdict: 'odd' } });
  });

  test.each(['{"topics": ["a"], "big": false}', '{"slots": {"topics": ["a"], "big": "false"}}'])(
    '%s fills slots',
    (answer) => {
      expect(readAnswer(planner, answer, false)).toMatchObject({ report: { slots: { topics: ['a'], big: 'false' } } });
    },
  );

  test('is reminded of missing slots, and needs nothing if nothing is read of it', () => {
    expect(readAnswer(planner, 'big: true', false)).toEqual({
      remind: expect.stringContaining('slots.topics is missing'),
    });
    expect(readAnswer({ slots: {} }, 'done', false)).toEqual({ report: { output: 'done' } });
  });
});
