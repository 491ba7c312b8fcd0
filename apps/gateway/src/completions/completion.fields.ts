import { isDeepStrictEqual } from 'node:util';
import { IsBoolean } from 'class-validator';
import { Field, fields } from '#catalog/validation/field';
import {
  either,
  type FieldsClass,
  listOf,
  mapOf,
  name,
  oneOf,
  readShape,
  scalar,
  type Shape,
  text,
} from '#catalog/validation/shapes';
import type { Budget } from '#core/api/common';
import type { ParamValue } from '#core/documents';
import { LIMITS } from '#core/limits';
import { BudgetFields } from '../runs/run-fields.js';

interface TextPart {
  type: 'text';
  text: string;
}

const isTextPart = (part?: Partial<TextPart>): boolean => part?.type === 'text' && typeof part.text === 'string';

const textParts: Shape = {
  expected: 'a list of text parts',
  fits: Array.isArray,
  read(parts: TextPart[], place) {
    if (parts.every(isTextPart)) return parts.map((part) => part.text).join('\n');
    return place.error('may have only text parts: images, audio and files are not supported.');
  },
  schema: () => ({
    type: 'array',
    items: { type: 'object', properties: { type: { const: 'text' }, text: { type: 'string' } } },
  }),
};

/** Declares fields of OpenAI's that Baton cannot honour. Each may have only the listed values, which ask for nothing. */
function unsupported(target: FieldsClass, why: string, harmless: Record<string, unknown[]>): void {
  for (const [field, values] of Object.entries(harmless)) {
    const shape: Shape = {
      expected: 'left out',
      fits: () => true,
      read(given, place) {
        const isHarmless = values.some((value) => isDeepStrictEqual(value, given));
        if (!isHarmless) place.error(`is not supported: ${why}. Leave it out.`);
      },
      schema: () => ({ enum: [...values, null] }),
    };
    Field(`Not supported: ${why}.`, { shape })(target.prototype, field);
  }
}

const OWN_TOOLS = 'an agent runs its own tools';
const PLAIN_TEXT = 'there is one answer, in plain text';

export class MessageFields {
  @Field('Who said it.', { shape: oneOf('system', 'developer', 'user', 'assistant'), required: true })
  role!: 'system' | 'developer' | 'user' | 'assistant';

  @Field('What was said.', { shape: either(text, textParts), required: true })
  content!: string;

  @Field('Is put before the text.', { shape: name })
  name?: string;
}

// Clients send an earlier answer back as they got it.
unsupported(MessageFields, OWN_TOOLS, { tool_calls: [[]], tool_call_id: [], function_call: [] });
unsupported(MessageFields, PLAIN_TEXT, { refusal: [], annotations: [[]], audio: [], parsed: [] });

const messages = listOf(fields(() => MessageFields));
const messageList: Shape = {
  ...messages,
  read(given: unknown[], place) {
    if (given.length <= LIMITS.chatMessages) return readShape(messages, given, place);
    return place.error(`has ${given.length} messages, and the limit is ${LIMITS.chatMessages}.`);
  },
};

export class StreamOptionsFields {
  @Field("Adds a last chunk with the run's usage.")
  @IsBoolean()
  include_usage?: boolean;
}

unsupported(StreamOptionsFields, 'chunks are not padded', { include_obfuscation: [false] });

export class CompletionFields {
  @Field('A published agent or flow. Write `flow:x` if `x` is both.', { shape: name, required: true })
  model!: string;

  @Field("The conversation so far. The last message is the user's.", {
    shape: messageList,
    required: true,
  })
  messages!: MessageFields[];

  @Field('Sends server-sent events.')
  @IsBoolean()
  stream?: boolean;

  @Field('For `stream`.', { shape: fields(() => StreamOptionsFields) })
  stream_options?: StreamOptionsFields;

  @Field("The flow's params.", { shape: mapOf(scalar) })
  params?: Record<string, ParamValue>;

  @Field('What the whole run may use.', { shape: fields(() => BudgetFields) })
  budget?: Budget;

  @Field("A label, with no effect. The run's user is the key's, or the one in Baton-User.", { shape: text })
  user?: string;

  @Field('A label, with no effect.', { shape: text })
  safety_identifier?: string;

  @Field('A label, with no effect.', { shape: text })
  prompt_cache_key?: string;
}

unsupported(CompletionFields, "each agent's model has its own settings", {
  temperature: [1],
  top_p: [1],
  frequency_penalty: [0],
  presence_penalty: [0],
  logit_bias: [{}],
  seed: [],
  reasoning_effort: [],
  verbosity: [],
  prediction: [],
  service_tier: ['auto', 'default'],
});
unsupported(CompletionFields, 'answers are never cut, though `budget` can limit a run', {
  max_tokens: [],
  max_completion_tokens: [],
  stop: [[]],
});
unsupported(CompletionFields, OWN_TOOLS, {
  tools: [[]],
  tool_choice: ['auto', 'none'],
  parallel_tool_calls: [true, false],
  functions: [[]],
  function_call: ['auto', 'none'],
  web_search_options: [],
});
unsupported(CompletionFields, PLAIN_TEXT, {
  n: [1],
  response_format: [{ type: 'text' }],
  modalities: [['text']],
  audio: [],
  logprobs: [false],
  top_logprobs: [0],
});
unsupported(CompletionFields, 'runs are kept, and completions are not', { store: [false], metadata: [{}] });
