import type { BatonClient, Reply, RunEvent, UserRequest } from '#client/index';
import { messageOf } from '#core/errors';
import { say } from '../terminal/say.js';
import { harmless, harmlessJson, oneLine, paint } from '../terminal/text.js';
import { Keyboard } from './keyboard.js';
import type { RunView } from './view.js';

/** Puts a run's questions and approvals to the user, one at a time. One that is settled elsewhere is dropped. */
export class Prompter {
  private readonly open = new Map<string, AbortController>();
  private queue = Promise.resolve();
  private keyboard?: Keyboard;

  constructor(
    private readonly client: BatonClient,
    private readonly view: RunView,
  ) {}

  notice({ type, data }: RunEvent): void {
    if (type === 'request.closed') this.open.get(data.id)?.abort();
    if (type !== 'request.opened') return;
    const settled = new AbortController();
    this.open.set(data.id, settled);
    this.queue = this.queue.then(() => this.settle(data, settled.signal));
  }

  async close(): Promise<void> {
    for (const settled of this.open.values()) settled.abort();
    await this.queue;
    this.keyboard?.close();
  }

  private async settle(request: UserRequest, settled: AbortSignal): Promise<void> {
    if (settled.aborted) return;
    const resume = this.view.suspend();
    const elsewhere = `The run waits for a reply in the console: ${this.client.url}`;
    try {
      const reply = await this.ask(request, settled);
      if (reply) await this.client.runs.answer(request, reply);
      else if (!settled.aborted) say(`There is no input to read a reply from. ${elsewhere}`);
    } catch (error) {
      say(`That reply was not taken: ${harmless(messageOf(error))}`);
      if (!settled.aborted) say(elsewhere);
    } finally {
      this.open.delete(request.id);
      resume();
    }
  }

  private async ask(request: UserRequest, settled: AbortSignal): Promise<Reply | undefined> {
    const keyboard = (this.keyboard ??= new Keyboard());
    await keyboard.forgetTypeAhead();
    const agent = paint('bold', oneLine(request.agent));
    const isQuestion = request.type === 'question';
    if (isQuestion) say(`${agent} asks: ${harmless(request.question)}`);
    else say(`${agent} wants to call ${paint('bold', oneLine(request.tool))} with ${harmlessJson(request.arguments)}`);

    for (;;) {
      process.stderr.write(paint('cyan', isQuestion ? 'Your answer: ' : 'Approve? (yes, or no and why): '));
      const line = await keyboard.line(settled);
      if (line === undefined || !keyboard.echoes) say('');
      if (line === undefined) return undefined;
      const reply = isQuestion ? answerIn(line.trim()) : decisionIn(line.trim());
      if (reply) return reply;
    }
  }
}

function answerIn(line: string): Reply | undefined {
  return line ? { answer: line } : undefined;
}

function decisionIn(line: string): Reply | undefined {
  if (/^y(es)?$/i.test(line)) return { approved: true };
  const refusal = /^no?(?:[\s,.:]+(.*))?$/i.exec(line);
  return refusal ? { approved: false, reason: refusal[1] || undefined } : undefined;
}
