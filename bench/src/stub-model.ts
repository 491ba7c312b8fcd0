// A model server that does as little as it can. A model's name is a behaviour and its numbers, as in `lead/4`.
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gate, range } from '../../test/support/signals.js';
import { listen } from './harness/listen.js';

interface Request {
  model: string;
  stream?: boolean;
  messages: { role: string; content: string | { text: string }[] }[];
  tools?: { function: { name: string } }[];
  /** For `/calls`. */
  atLeast: number;
}

export type Call = [name: string, args: object];
type Reply = string | Call[];

const USAGE = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
const HEAD = { id: 'stub', object: 'chat.completion.chunk', created: 0, model: 'stub' };
const EVENT_STREAM = { 'content-type': 'text/event-stream' };
let calls = 0;
let released = gate();

const textOf = ({ content }: Request['messages'][number]): string =>
  typeof content === 'string' ? content : (content ?? []).map(({ text }) => text).join('');
const lastOf = ({ messages }: Request): string => textOf(messages.at(-1)!);
const numberIn = (text: string): number => Number(/answer (\d+)/.exec(text)?.[1]);

const BEHAVIOURS: Record<string, (request: Request, amount: number) => Reply | Promise<Reply>> = {
  lead(request, workers) {
    const results = request.messages.filter(({ role }) => role === 'tool');
    if (results.length > 0) return `answer ${results.reduce((sum, result) => sum + numberIn(textOf(result)), 0)}`;
    const tool = request.tools![0]!.function.name;
    const prompts = range(workers).map((index) => String(Number(lastOf(request)) + index));
    return prompts.map((prompt) => [tool, tool === 'delegate' ? { agent: 'worker', prompt } : { input: prompt }]);
  },
  double: (request) => `answer ${2 * Number(/(\d+)\D*$/.exec(lastOf(request))?.[1])}`,
  held: (request) => released.then(() => BEHAVIOURS.double!(request, 0)),
  /** Makes the calls that its input lists. Then it counts their outcomes; anything else gets the count of messages. */
  obedient(request) {
    const { messages } = request;
    if (lastOf(request).startsWith('[')) return JSON.parse(lastOf(request)) as Call[];
    const results = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    if (results[0]?.role !== 'tool') return `${messages.length} messages`;
    const outcomes = results.map((result) => JSON.parse(textOf(result))).map(({ status, output }) => output ?? status);
    return `${outcomes.length} × ${[...new Set(outcomes)].join()}`;
  },
  plan: (request) => [['FlowReport', { output: '', slots: { items: range(Number(lastOf(request))).map(String) } }]],
};

function event(delta: object, finish_reason: string | null = null): string {
  return `data: ${JSON.stringify({ ...HEAD, choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
}

function ending(finishReason: string): string {
  return `${event({}, finishReason)}data: ${JSON.stringify({ ...HEAD, choices: [], usage: USAGE })}\n\ndata: [DONE]\n\n`;
}

function answer(request: Request, reply: Reply, response: ServerResponse): void {
  const toolCall = ([name, args]: Call, index: number): object => ({
    index,
    id: `call_${calls}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  });
  const isText = typeof reply === 'string';
  const message = {
    role: 'assistant',
    ...(isText ? { content: reply } : { content: null, tool_calls: reply.map(toolCall) }),
  };
  const finish_reason = isText ? 'stop' : 'tool_calls';
  if (request.stream) return void response.writeHead(200, EVENT_STREAM).end(event(message) + ending(finish_reason));
  const choices = [{ index: 0, message, finish_reason }];
  const body = JSON.stringify({
    ...HEAD,
    id: `stub-${calls}-${Math.random()}`,
    object: 'chat.completion',
    choices,
    usage: USAGE,
  });
  response.writeHead(200, { 'content-type': 'application/json' }).end(body);
}

/** Once released, streams a token each millisecond. */
async function talk(tokens: number, response: ServerResponse): Promise<void> {
  await released;
  response.writeHead(200, EVENT_STREAM);
  for (let token = 0; token < tokens; token++) {
    response.write(event({ content: 'word ' }));
    await sleep(1);
  }
  response.end(ending('stop'));
}

listen<Request>(async (path, request, response) => {
  if (path === '/calls') {
    while (calls < request.atLeast) await sleep(5);
    return response.end(String(calls));
  }
  if (path === '/release') {
    released.open();
    released = gate();
    return response.end('null');
  }
  calls++;
  const [behaviour = '', amount, delayMs] = request.model.split('/');
  if (behaviour === 'talk') return talk(Number(amount), response);
  if (delayMs) await sleep(Number(delayMs));
  answer(request, await BEHAVIOURS[behaviour]!(request, Number(amount)), response);
});
