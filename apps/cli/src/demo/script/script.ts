// Plays the model for examples/late-shipment. Each part answers from what its request holds, as a model would.
import type { ScriptedReply, ScriptedRequest } from '#models/stand-in';
import { CUSTOMER_CARE } from './customer-care.js';
import { CUSTOMER_LETTERS } from './customer-letters.js';
import { OPERATIONS } from './operations.js';

const PARTS = new Map(Object.entries({ ...OPERATIONS, ...CUSTOMER_CARE, ...CUSTOMER_LETTERS }));

const OFF_SCRIPT =
  'I am a scripted stand-in, and know only one story: tell `operations` that shipment SH-2041 or SH-2057 is late. ' +
  'For a real model, start `baton demo --live`.';

export function playExample(request: ScriptedRequest): ScriptedReply {
  const [, agent = ''] = /^You are ([\w-]+)/.exec(request.system) ?? [];
  return PARTS.get(agent)?.(request) ?? OFF_SCRIPT;
}
