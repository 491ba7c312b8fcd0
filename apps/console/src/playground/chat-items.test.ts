import { expect, test } from '@jest/globals';
import { RunLog } from '../runs/run-log.js';
import { linesOf } from '../transcript/lines.js';
import { chatItems, historyBefore, isUnread } from './chat-items.js';

/** Each event is `[milliseconds, type, data]`, of the session `chat` unless it says otherwise. */
function viewOf(run: string, events: [number, string, object][]) {
  const log = new RunLog(run);
  events.forEach(([ms, type, data], id) => {
    const at = new Date(ms).toISOString();
    log.apply({ id: `${id}`, type, data: { session: 'chat', at, endedAt: at, ...data } } as any);
  });
  return log.view();
}

const gist = (item: any) => item.text ?? item.pieces?.map(({ id }: any) => id) ?? item.name ?? item.type;
const chat = (id: string) => ({ id, session: 'chat' });

test('a message that steers stands where it was read, and hand-offs of one turn stand together', () => {
  const first = viewOf('r1', [
    [0, 'work.started', { id: 'in', parent: null, kind: 'input' }],
    [1, 'message', { work: 'in', role: 'user', content: 'Plan it' }],
    [2, 'tool.called', { id: 'c1', name: 'delegate' }],
    [2, 'tool.called', { id: 'c2', name: 'Mail' }],
    [2, 'work.started', { id: 'a', parent: 'in', kind: 'delegate', session: 'A' }],
    [2, 'work.started', { id: 'b', parent: 'in', kind: 'delegate', session: 'B' }],
    [3, 'tool.returned', { id: 'c2', result: '{"status":"failed","error":{"code":"unknown_address"}}' }],
    [4, 'message', { work: 'a', role: 'assistant', content: 'A worker’s words', session: 'A' }],
    [9, 'message', { work: 'in', role: 'assistant', content: 'Done' }],
    [9, 'run.ended', {}],
  ]);
  const second = viewOf('r2', [[6, 'message', { work: 'in2', role: 'user', content: 'Be brief' }]]);
  const views = new Map([
    ['r1', first],
    ['r2', second],
  ]);
  expect(chatItems([chat('r1'), chat('r2')], views).map(gist)).toEqual([
    'Plan it',
    'Mail',
    ['a', 'b'],
    'Be brief',
    'Done',
    'end',
  ]);
  expect(isUnread(chat('r2'), second)).toBe(false);
  expect(isUnread(chat('r3'), viewOf('r3', [[7, 'run.started', {}]]))).toBe(true);
});

test('streamed text gives way to the whole answer, and to a retry', () => {
  const streamed = (...later: [number, string, object][]) =>
    viewOf('r', [[0, 'delta', { text: 'Hel' }], [1, 'delta', { text: 'lo' }], ...later]).streaming.get('chat');
  expect(streamed()).toBe('Hello');
  expect(streamed([2, 'delta.reset', {}], [3, 'delta', { text: 'Hi' }])).toBe('Hi');
  expect(streamed([2, 'message', { role: 'assistant', content: 'Hello' }])).toBeUndefined();
});

test('a stored transcript pairs calls with results, and ends where an open run begins', () => {
  const call = (name: string) => ({ id: 'same', type: 'function', function: { name, arguments: '{}' } });
  const messages: any[] = [
    { role: 'user', content: 'Go' },
    { role: 'assistant', content: null, tool_calls: [call('one'), call('two')] },
    { role: 'tool', content: '1' },
    { role: 'tool', content: '2' },
    { role: 'user', content: '{"type":"mail","from":"care/lead","message":"Noted"}' },
    { role: 'user', content: 'Go' },
    { role: 'assistant', content: 'On it' },
  ];
  const history = linesOf(messages.map((message, index) => ({ index, ...message })));
  expect(historyBefore(history, { key: 'live', type: 'user', text: 'Go' })).toMatchObject([
    { type: 'user', text: 'Go' },
    { name: 'one', result: '1' },
    { name: 'two', result: '2' },
    { type: 'mail', from: 'care/lead', text: 'Noted' },
  ]);
});
