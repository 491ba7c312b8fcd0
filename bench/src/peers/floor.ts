// The six streamed model calls, and nothing else.
import { compete, openai } from './contestant.js';
import { type Answer, lead, type Question, work } from './tool-loop.js';

async function ask(question: Question): Promise<Answer> {
  const answer: Answer = { role: 'assistant', content: '' };
  for await (const { choices } of await openai.chat.completions.create({ ...question, stream: true })) {
    answer.content += choices[0]?.delta.content ?? '';
    // The stub sends each call whole.
    answer.tool_calls ??= choices[0]?.delta.tool_calls as Answer['tool_calls'];
  }
  return answer;
}

compete((input) => lead(ask, (prompt) => work(ask, prompt), input));
