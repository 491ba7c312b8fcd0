import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { changesBetween, mergeEdits } from './documents.js';

const documents = fc.dictionary(
  fc.constantFrom('system', 'model', 'constructor', '__proto__'),
  fc.constantFrom('a', 'b', ['a'], false, 0),
);

test('edits to different fields are both kept, a removed field included', () => {
  const base = { system: 'old', model: 'small', targets: [] };
  const result = mergeEdits<object>(base, { system: 'new', targets: [] }, { ...base, targets: ['writer'] });
  expect(result).toEqual({ merged: { system: 'new', targets: ['writer'] }, clashes: [] });
});

test('a field that both changed clashes, unless both made the same change', () => {
  const { clashes } = mergeEdits(
    { system: 'a', model: 'a' },
    { system: 'mine', model: 'b' },
    { system: 'theirs', model: 'b' },
  );
  expect(clashes).toEqual([{ field: 'system', before: 'theirs', after: 'mine' }]);
});

test('a merge never loses my change, and loses theirs only where it reports a clash', () => {
  fc.assert(
    fc.property(documents, documents, documents, (base, mine, theirs) => {
      const { merged, clashes } = mergeEdits(base, mine, theirs);
      const lost = (edited: object) =>
        changesBetween(base, edited)
          .map(({ field }) => field)
          .filter((field) => changesBetween(edited, merged).some((change) => change.field === field));
      expect(lost(mine)).toEqual([]);
      expect(lost(theirs).sort()).toEqual(clashes.map(({ field }) => field).sort());
    }),
    { seed: 9 },
  );
});
