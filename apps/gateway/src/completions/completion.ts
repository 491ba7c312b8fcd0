import type { Run } from '#core/api/runs';
import { Bell } from '#service/bell';
import { readableError } from '../http/problems.js';
import { type ChatCompletion, openAiError, toUsage } from './replies.js';

const HEARTBEAT_MS = 5000;

const eventOf = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

/** One run's answer, in either of OpenAI's forms. */
export class Completion {
  readonly runId: string;
  private readonly head: Pick<ChatCompletion, 'id' | 'created' | 'model'>;
  private readonly ended = new Bell();

  constructor(
    model: string,
    { id, createdAt }: Run,
    private readonly outcome: Promise<Run>,
    private readonly streamsUsage = false,
  ) {
    this.runId = id;
    this.head = { id: `chatcmpl-${id}`, created: Math.floor(Date.parse(createdAt) / 1000), model };
    outcome.then(this.ended.ring, this.ended.ring);
  }

  async whole(): Promise<ChatCompletion> {
    const { output, usage } = await this.outcome;
    const message = { role: 'assistant', content: output ?? '', refusal: null } as const;
    const choices: ChatCompletion['choices'] = [{ index: 0, message, logprobs: null, finish_reason: 'stop' }];
    return { ...this.head, object: 'chat.completion', choices, usage: toUsage(usage) };
  }

  /**
   * The answer comes in one piece. Until the run has ended, any text may turn out to be a remark before a tool call or
   * an attempt that is retried, and this protocol cannot take text back.
   */
  async *events(): AsyncGenerator<string, void> {
    yield this.delta({ role: 'assistant', content: '' });
    while (!(await this.ended.wait(HEARTBEAT_MS))) yield '';
    try {
      const { output, usage } = await this.outcome;
      const usageEvent = this.streamsUsage ? this.chunk([], toUsage(usage)) : '';
      yield `${this.delta({ content: output ?? '' })}${this.delta({}, 'stop')}${usageEvent}data: [DONE]\n\n`;
    } catch (error) {
      yield eventOf(openAiError(readableError(error)));
    }
  }

  private delta(delta: object, finishReason: 'stop' | null = null): string {
    return this.chunk([{ index: 0, delta, logprobs: null, finish_reason: finishReason }]);
  }

  private chunk(choices: object[], usage: object | null = null): string {
    return eventOf({ ...this.head, object: 'chat.completion.chunk', choices, ...(this.streamsUsage && { usage }) });
  }
}
