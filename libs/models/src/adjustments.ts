// One provider needs a field that another refuses, and after a fallback a transcript holds the turns of both.
// No setting says which is which: a server's refusal does.
import type { AssistantMessage } from '#core/chat';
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
