import { expect, test } from '@jest/globals';
import type { FlowDocument } from '../documents.js';
import { describeParams, resolveParams } from './params.js';

const document: FlowDocument = {
  entry: 'a',
  nodes: {},
  params: {
    depth: { type: 'int', default: 2, min: 0, max: 5, description: 'how far to dig' },
    tone: { type: 'string' },
    brief: { type: 'bool', default: true },
  },
};

test('fills in defaults, and keeps values that are falsy', () => {
  expect(resolveParams(document, { tone: 'dry' })).toEqual({ params: { depth: 2, tone: 'dry', brief: true } });
  const falsy = { depth: 0, tone: '', brief: false };
  expect(resolveParams(document, falsy)).toEqual({ params: falsy });
});

test.each([
  [undefined, '"tone" is required'],
  [{ tone: 1 }, '"tone" must be a string'],
  [{ tone: '', depth: 6 }, 'from 0 to 5'],
  [{ tone: '', depth: 1.5 }, '"depth" must be'],
  [{ tone: '', depth: '3' }, '"depth" must be'],
  [{ tone: '', brief: 'no' }, 'true or false'],
  [{ tone: '', constructor: 1 }, 'no param "constructor"'],
])('refuses %j', (given, words) => {
  expect(resolveParams(document, given)).toEqual({ problem: expect.stringContaining(words) });
});

test('describes the params for a model', () => {
  expect(describeParams(document)).toBe(
    'depth (an integer from 0 to 5, default 2): how far to dig; tone (a string, required); brief (true or false, default true)',
  );
  expect(describeParams({ entry: 'a', nodes: {} })).toBe('');
});
