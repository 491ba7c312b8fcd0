// One provider needs a field that another refuses, and after a fallback a transcript holds the turns of both.
// No setting says which is which: a server's refusal does.
import type { AssistantMessage, ChatMessage, ToolSpec } from '#core/chat';
import { withItemsInArrays, withPlainTop } from './plain-schemas.js';
import type { RequestBody } from './request-body.js';

export interface Adjustment {
  /** Matches the refusal that asks for it. */
  askedBy: RegExp;
  apply(body: RequestBody): RequestBody;
}

/** What Gemini takes in place of a signature, for calls that another model made. */
const NO_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } };

const ADJUSTMENTS: Adjustment[] = [
  { askedBy: /stream_options|include_usage/, apply: (body) => ({ ...body, stream_options: undefined }) },
  onAnswers(/reasoning_content.*(passed back|missing)|missing.*reasoning_content/i, (answer) => ({
    reasoning_content: answer.reasoning_content ?? '',
  })),
  onAnswers(/^(?!.*(passed back|missing)).*reasoning_content/is, () => ({ reasoning_content: undefined })),
  onAnswers(/[.'"`]reasoning['"`]/, () => ({ reasoning: undefined })),
  onAnswers(/reasoning_details/, () => ({ reasoning_details: undefined })),
  onAnswers(/extra_content/, ({ tool_calls }) => ({
    extra_content: undefined,
    tool_calls: tool_calls?.map((call) => ({ ...call, extra_content: undefined })),
  })),
  onAnswers(/missing.*thought_signature/, ({ tool_calls }) => ({
    tool_calls: tool_calls?.map((call, index) =>
      index === 0 ? { ...call, extra_content: call.extra_content ?? NO_SIGNATURE } : call,
    ),
  })),
  {
    askedBy: /roles must alternate|role 'user' after role/i,
    apply: (body) => ({ ...body, messages: alternating(body.messages) }),
  },
  {
    askedBy: /non-empty|non-whitespace|(not|cannot) be empty/i,
    apply: (body) => ({
      ...body,
      messages: body.messages.map((message) =>
        message.role === 'assistant' || message.content.trim() ? message : { ...message, content: '(empty)' },
      ),
    }),
  },
  onSchemas(/(oneOf|anyOf|allOf).*at the top level/, withPlainTop),
  onSchemas(/array schema missing items|items: missing field/, withItemsInArrays),
];

/** The adjustments that a refusal asks for, and that would change the request. */
export function adjustmentsFor(refusal: string, body: RequestBody): Adjustment[] {
  return ADJUSTMENTS.filter(
    ({ askedBy, apply }) => askedBy.test(refusal) && JSON.stringify(apply(body)) !== JSON.stringify(body),
  );
}

function onAnswers(askedBy: RegExp, changesTo: (answer: AssistantMessage) => Partial<AssistantMessage>): Adjustment {
  return {
    askedBy,
    apply: (body) => ({
      ...body,
      messages: body.messages.map((message) =>
        message.role === 'assistant' ? { ...message, ...changesTo(message) } : message,
      ),
    }),
  };
}

function onSchemas(askedBy: RegExp, change: (schema: Record<string, unknown>) => unknown): Adjustment {
  const changed = (tool: ToolSpec): object => ({
    ...tool,
    function: { ...tool.function, parameters: change(tool.function.parameters) },
  });
  return { askedBy, apply: (body) => ({ ...body, tools: (body.tools as ToolSpec[] | undefined)?.map(changed) }) };
}

/** Messages are kept apart, not joined, so that one mail's text can never pass for another mail. */
function alternating(messages: ChatMessage[]): ChatMessage[] {
  return messages.flatMap((message, index): ChatMessage[] => {
    const before = messages[index - 1]?.role;
    const isOutOfTurn = message.role === 'user' && (before === 'user' || before === 'tool');
    return isOutOfTurn ? [{ role: 'assistant', content: '(reading on)' }, message] : [message];
  });
}
