import type OpenAI from 'openai';
import { LEAD_MODEL, WORKER_MODEL } from '../fan-out-task.js';
import { DELEGATE } from './contestant.js';

export interface Question {
  model: string;
  messages: OpenAI.ChatCompletionMessageParam[];
  tools?: OpenAI.ChatCompletionTool[];
}
export type Answer = Pick<OpenAI.ChatCompletionMessage, 'role' | 'content' | 'tool_calls'>;
type Ask = (question: Question) => Promise<Answer>;

export async function work(ask: Ask, prompt: string): Promise<string> {
  return (await ask({ model: WORKER_MODEL, messages: [{ role: 'user', content: prompt }] })).content ?? '';
}

/** The lead's loop, for the contestants that bring none. */
export async function lead(ask: Ask, delegate: (prompt: string) => Promise<string>, input: string): Promise<string> {
  const messages: Question['messages'] = [{ role: 'user', content: input }];
  for (;;) {
    const answer = await ask({ model: LEAD_MODEL, messages, tools: [{ type: 'function', function: DELEGATE }] });
    const calls = (answer.tool_calls ?? []) as OpenAI.ChatCompletionMessageFunctionToolCall[];
    if (calls.length === 0) return answer.content ?? '';
    const results = await Promise.all(calls.map((call) => delegate(JSON.parse(call.function.arguments).prompt)));
    messages.push(
      answer,
      ...calls.map(({ id }, index) => ({ role: 'tool' as const, tool_call_id: id, content: results[index]! })),
    );
  }
}
