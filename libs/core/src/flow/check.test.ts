import { expect, test } from '@jest/globals';
import { each, flow, node, on } from '../../../../test/support/flow-simulation.js';
import type { FlowDocument, Route } from '../documents.js';
import { checkFlow } from './check.js';

const check = (document: FlowDocument) => checkFlow(document, (name) => name === 'echo');
const end = node('', '$return');
const routed = (route: Route, more = {}) => flow({ a: node('', route, more), b: end });
const reading = (input: string) => flow({ a: node(input, '$return') });
const chain = (length: number) =>
  flow(
    Object.fromEntries(Array.from({ length }, (_, i) => [`n${i}`, node('', i + 1 < length ? `n${i + 1}` : '$return')])),
  );

test.each<[string, string, FlowDocument]>([
  ['entry', '"x"', flow({ a: end }, { entry: 'x' })],
  ['entry', 'none', flow({}, { entry: 'x' })],
  ['nodes', 'at most 500', chain(501)],
  ['nodes', 'cannot return', flow({ a: node('', 'b'), b: node('', 'a') })],
  ['nodes.a.agent', '"ghost"', flow({ a: { agent: 'ghost' } })],
  ['nodes.a.onComplete', '"toString"', routed('toString')],
  ['nodes.a.onComplete.cases.ok', '"x"', routed(on('a', { ok: 'x' }))],
  ['nodes.a.onComplete.cases.OK', 'letter case', routed(on('a', { ok: '$return', OK: 'b' }))],
  ['nodes.a.onComplete.cases', 'at least one', routed(on('a', {}))],
  ['nodes.a.onComplete.default', '"x"', routed(on('a', { ok: 'b' }, 'x'))],
  ['nodes.a.onComplete.switch', '"x"', routed(on('x', { ok: 'b' }))],
  ['nodes.a.onComplete.switch', 'of the form', routed({ switch: '$a.output', cases: { ok: 'b' } })],
  [
    'nodes.a.onComplete.switch',
    '"string"',
    routed({ switch: '$a.slots.f', cases: { ok: 'b' } }, { outputs: { f: 'array' } }),
  ],
  ['nodes.a.onComplete.parallel', '"x"', routed({ parallel: ['b', 'x'] })],
  ['nodes.a.onComplete.parallel', 'twice', routed({ parallel: ['b', 'b'] })],
  ['nodes.a.onComplete.parallel', 'at least one', routed({ parallel: [] })],
  ['nodes.a.onComplete.parallel.template', '"x"', routed(each('x'))],
  ['nodes.a.onComplete.parallel.slots', '"array"', routed(each('b'), { outputs: { items: 'string' } })],
  ['nodes.a.onComplete.parallel.slots', '"x"', routed({ parallel: { slots: '$x.slots.f', template: 'b' } })],
  ['nodes.a.input', '"幽灵"', reading('$幽灵.output $幽灵.output')],
  ['nodes.a.input', '"x"', reading('$x.all.slots.f')],
  ['nodes.a.input', '"depth"', reading('$params.depth')],
  ['nodes.a.input', '{{item}}', reading('{{item}}')],
  ['nodes.c.input', '{{len}}', flow({ a: node('', each('b')), b: node('', 'c'), c: node('{{len}}', '$return') })],
  ['params.n.default', 'at most 5', flow({ a: end }, { params: { n: { type: 'int', max: 5, default: 6 } } })],
  ['params.n.default', 'true or false', flow({ a: end }, { params: { n: { type: 'bool', default: 'yes' } } })],
  ['params.n.min', 'greater', flow({ a: end }, { params: { n: { type: 'int', min: 2, max: 1 } } })],
])('one error at %s says %s', (path, words, document) => {
  expect(check(document)).toEqual([{ path, message: expect.stringContaining(words) }]);
});

test.each<[string, string, FlowDocument]>([
  ['nodes.b', 'no route', routed('$return')],
  ['nodes.b.onComplete', 'no route', flow({ a: node('', on('a', { x: 'b' }, '$return')), b: node('', 'b') })],
  ['nodes.a.onComplete.switch', 'no value', routed(on('b', { ok: 'b' }))],
  ['nodes.a.maxRetries', 'restart', routed('b', { onError: 'restart' })],
  ['nodes.a.input', '$a.ouput', reading('$a.ouput')],
  ['nodes.c.input', '$b.all', flow({ a: node('', each('b')), b: node('', 'c'), c: node('$b.output', '$return') })],
])('one warning at %s says %s', (path, words, document) => {
  expect(check(document)).toEqual([{ path, message: expect.stringContaining(words), warning: true }]);
});

test('lists all errors at once', () => {
  const problems = check(flow({ a: node('$params.x', 'nowhere', { agent: 'ghost' }) }));
  expect(problems.map(({ path }) => path).sort()).toEqual(['nodes.a.agent', 'nodes.a.input', 'nodes.a.onComplete']);
});

test('accepts 500 nodes, and text with dollars and braces', () => {
  expect(check(chain(500))).toEqual([]);
  expect(check(reading('Pay $5.output or $5.00 from $HOME/.config to {{name}}; ${x}, $params'))).toEqual([]);
});
