import type { FlowNodeDocument, Route } from '#core/documents';
import { call, httpError, type ScriptedRequest } from '#models/stand-in';
import { never } from './signals.js';

export const step = (agent: string, input: string, onComplete: Route, more?: Partial<FlowNodeDocument>) => ({
  agent,
  input,
  onComplete,
  ...more,
});

export const report = (args: object) => call('FlowReport', { output: 'reported', ...args });

export const echo = { reply: ({ prompt }: ScriptedRequest) => prompt };
export const silent = { reply: () => never };
export const broken = { reply: () => httpError(400, 'No such model.') };
/** Reports the words of its input as the slot `items`. */
export const lister = {
  reply: ({ prompt }: ScriptedRequest) => report({ slots: { items: prompt.match(/\w+/g) ?? [] } }),
};
