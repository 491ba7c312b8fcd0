import { expect, test } from '@jest/globals';
import { failureOf } from './failures.js';

const NOW = Date.parse('2030-01-01T00:00:00Z');

test.each([
  [{ 'retry-after': '3' }, 3000],
  [{ 'retry-after': '0.25' }, 250],
  [{ 'retry-after': '1', 'retry-after-ms': '120' }, 120],
  [{ 'retry-after': 'Tue, 01 Jan 2030 00:00:07 GMT' }, 7000],
  [{ 'retry-after': 'Tue, 01 Jan 2030 05:00:07 GMT', date: 'Tue, 01 Jan 2030 05:00:00 GMT' }, 7000],
  [{ 'retry-after': 'Mon, 31 Dec 2029 23:00:00 GMT' }, undefined],
  [{ 'retry-after': '999999999' }, 600_000],
  [{ 'retry-after': '-5' }, undefined],
  [{ 'retry-after': 'soon' }, undefined],
  [{}, undefined],
])('the pause that %j asks for is %s ms', (headers, retryAfterMs) => {
  expect(failureOf(429, headers, '', NOW)).toEqual({ kind: 'retry', message: '429 no message', retryAfterMs });
});
