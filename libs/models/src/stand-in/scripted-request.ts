import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { ChatMessage, ToolSpec } from '#core/chat';
import { isRecord, parseJson } from '../json.js';

// Scripts know what their own tools return, so they read it without casts.
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Parsed = any;

export interface RequestBody {
  model: string;
  messages: ChatMessage[];
  tools?: ToolSpec[];
  stream?: boolean;
  [field: string]: Parsed;
}

/** A mail or a background result, as the model reads it. */
export interface Envelope {
  type: 'mail' | 'result';
  id: string;
  [field: string]: Parsed;
}

/** A request as a script reads it. Each view is worked out only when it is read. */
export class ScriptedRequest {
  /** When it arrived, in milliseconds since the epoch. */
  readonly at = Date.now();

  constructor(
    readonly body: RequestBody,
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
  ) {}

  get model(): string {
    return this.body.model;
  }

  get headers(): IncomingHttpHeaders {
    return this.request.headers;
  }

  /** The path and query. */
  get url(): string {
    return this.request.url ?? '';
  }

  get system(): string {
    return textsOf(this.body.messages, 'system').join('\n');
  }

  /** The names of the tools on offer. */
  get tools(): string[] {
    return this.body.tools?.map((tool) => tool.function.name) ?? [];
  }

  get users(): string[] {
    return textsOf(this.body.messages, 'user');
  }

  /** The first user message. */
  get prompt(): string {
    return this.users[0] ?? '';
  }

  /** The text of the last message. */
  get last(): string {
    return textOf(this.body.messages.at(-1));
  }

  /** How many messages of the model the request holds. */
  get turn(): number {
    return textsOf(this.body.messages, 'assistant').length;
  }

  /** The tool results since the model's last message, parsed where they are JSON. */
  get results(): Parsed[] {
    return textsOf(this.unanswered(), 'tool').map((text) => parseJson(text) ?? text);
  }

  /** The envelopes since the model's last message. */
  get inbox(): Envelope[] {
    return envelopesIn(this.unanswered());
  }

  /** All envelopes. */
  get received(): Envelope[] {
    return envelopesIn(this.body.messages);
  }

  /** Resolves if the caller hangs up before the reply has ended, and otherwise never. */
  get aborted(): Promise<void> {
    return new Promise((resolve) => {
      const onClose = (): void => void (this.response.writableEnded || resolve());
      if (this.response.destroyed) onClose();
      else this.response.once('close', onClose);
    });
  }

  private unanswered(): ChatMessage[] {
    const { messages } = this.body;
    return messages.slice(messages.findLastIndex((message) => message.role === 'assistant') + 1);
  }
}

/** Other clients than Baton may send content as a list of parts. */
function textOf(message: ChatMessage | undefined): string {
  const content = message?.content as string | { text?: string }[] | null | undefined;
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');
}

function textsOf(messages: ChatMessage[], role: ChatMessage['role']): string[] {
  return messages.filter((message) => message.role === role).map(textOf);
}

function envelopesIn(messages: ChatMessage[]): Envelope[] {
  return textsOf(messages, 'user')
    .map((text) => (text.startsWith('{') ? parseJson(text) : undefined))
    .filter((value): value is Envelope => isRecord(value) && (value.type === 'mail' || value.type === 'result'));
}
