import { expect, test } from '@jest/globals';
import { names, pairs, positiveInteger, seconds } from './arguments.js';

test('times take a unit', () => {
  expect(['90', '90s', '15m', '12h', '30d'].map(seconds)).toEqual([90, 90, 900, 43_200, 2_592_000]);
  for (const bad of ['', '-1', '1w', 'm', '1.5h']) expect(() => seconds(bad)).toThrow('Write a time');
});

test('counts are whole and positive', () => {
  expect(positiveInteger('20')).toBe(20);
  for (const bad of ['0', '1e3', '2x', '']) expect(() => positiveInteger(bad)).toThrow('whole number');
});

test('repeated options add up', () => {
  expect(names('b, c,', ['a'])).toEqual(['a', 'b', 'c']);
  expect(pairs('q=x=y', pairs('empty='))).toEqual([
    ['empty', ''],
    ['q', 'x=y'],
  ]);
  expect(() => pairs('=x')).toThrow('name=value');
});
