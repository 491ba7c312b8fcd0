import { expect, test } from '@jest/globals';
import { chooseDev } from './connect.js';

const dev = (folder: string) => ({
  url: `url of ${folder}`,
  key: 'k',
  workspace: folder,
  cwd: folder,
  data: `${folder}/.baton`,
});
const [outer, inner, other] = ['/a', '/a/b', '/ab'].map(dev);

test('the nearest baton dev above the current folder is chosen', () => {
  expect(chooseDev([outer, inner, other], '/a/b/agents')).toBe(inner);
  expect(chooseDev([outer, inner, other], '/a/c')).toBe(outer);
  expect(chooseDev([outer, inner, other], '/ab')).toBe(other);
});

test('the only one is found from anywhere, and of several none is guessed', () => {
  expect(chooseDev([other], '/elsewhere')).toBe(other);
  expect(chooseDev([], '/a')).toBeUndefined();
  expect(() => chooseDev([outer, other], '/elsewhere')).toThrow('BATON_URL=url of /ab');
});

test('BATON_DATA names the one that is meant', () => {
  expect(chooseDev([outer, other], '/a', '/ab/.baton')).toBe(other);
  expect(chooseDev([outer], '/a', '/ab/.baton')).toBeUndefined();
});
