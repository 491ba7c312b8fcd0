// What models are told about the built-in tools.
import type { ToolSpec } from '../chat.js';
import type { AgentDocument, FlowDocument } from '../documents.js';
import { describeParams } from '../flow/params.js';
import { DELIVERIES, LIFECYCLES, MEMORY_ACTIONS } from './arguments.js';
import type { BuiltInTool } from './policy.js';
import type { Reach } from './reach.js';

/** Beyond this a list of choices costs more tokens than it is worth. The others can still be named. */
const MOST_DESCRIBED = 100;

const ADVICE =
  'Do trivial steps yourself. Calls in one turn run at the same time: split work so that the parts do not overlap, and ' +
  'when a step needs the result of another, wait for that result before you start it.';

type Schema = Record<string, unknown>;
const text = (description: string): Schema => ({ type: 'string', description });
const flag = (description: string): Schema => ({ type: 'boolean', description });
const oneOf = (values: readonly string[], description: string): Schema =>
  values.length > 0 ? { type: 'string', enum: values, description } : text(description);

const PROMPT = text(
  'Self-contained: the goal, the facts needed, and the form of the answer. The worker sees nothing else.',
);
const LABEL = text('A few words on the work, for people who watch the run.');

export function describe(name: string, { displayName, description, useWhen }: AgentDocument | FlowDocument): string {
  const title = displayName && displayName !== name ? `${name} (${displayName})` : name;
  return `- ${title}: ${[description, useWhen && `Use when: ${useWhen}`].filter(Boolean).join(' ')}`;
}

function targetLines({ targets }: Reach, most = Infinity): string {
  const lines = [...targets.values()]
    .slice(0, most)
    .map(({ label, target }) =>
      target.kind === 'flow' ? `${describe(label, target.document)} [a flow]` : describe(label, target.agent.document),
    );
  return [...lines, ...(targets.size > most ? [`… and ${targets.size - most} more.`] : [])].join('\n');
}

const labelsOf = ({ targets }: Reach): string[] => [...targets.values()].map(({ label }) => label);

interface Description {
  about: string;
  required: Record<string, Schema>;
  optional?: Record<string, Schema>;
}

const DESCRIPTIONS: Record<Exclude<BuiltInTool, 'FlowReport'>, (reach: Reach) => Description> = {
  delegate: (reach) => ({
    about: `Hand one-off work to a specialist and wait for its Result. ${ADVICE}\n${targetLines(reach)}`,
    required: { agent: oneOf(labelsOf(reach), 'Who does the work.'), prompt: PROMPT },
  }),
  Delegate: (reach) => ({
    about:
      'Start a worker on one-off work, or several on parallel parts. It runs in the background, and its Result comes as ' +
      'a later message under the id that you get now: end your turn to wait for it. For ongoing collaboration, Mail a ' +
      `team or a persistent worker. ${ADVICE}\n${targetLines(reach, MOST_DESCRIBED)}`,
    required: { prompt: PROMPT },
    optional: {
      description: LABEL,
      agent: oneOf(
        reach.targets.size > MOST_DESCRIBED ? [] : labelsOf(reach),
        'Who does the work. Leave it out for a clone of yourself. A flow needs `wait`.',
      ),
      lifecycle: oneOf(LIFECYCLES, 'A persistent worker stays, with its memory, and has an address for Mail.'),
      fork: flag('Give the worker this conversation so far.'),
      wait: flag('Block, and get the Result from this call.'),
    },
  }),
  SubTask: () => ({
    about:
      'Split off a parallel part of your own task to a clone of yourself with a clean context: no history, team rules or ' +
      'team memory. It runs in the background, and its Result comes as a later message: end your turn to wait for it. ' +
      `For work that is another member's, use Mail. ${ADVICE}`,
    required: { prompt: PROMPT },
    optional: { description: LABEL },
  }),
  Mail: () => ({
    about:
      'Write to a team, a team member or a lasting session, for ongoing collaboration. They keep their memory, but do ' +
      'not see your conversation, so make the message self-contained.',
    required: {
      address: text(
        "A member of your team, a team's name (its lead), team/agent, a mail's `from`, or a worker's `address`.",
      ),
      message: text('What the recipient reads.'),
    },
    optional: {
      delivery: oneOf(
        DELIVERIES,
        'immediate (default): read at once, even in the middle of a task; you get an answer only if they mail one. ' +
          'queue: a task of its own after their current one; you get its Result later. ' +
          'ask: a quick question that a read-only copy of them answers without disturbing them; you wait for the Result.',
      ),
    },
  }),
  FlowTrigger: ({ flows }) => ({
    about:
      'Start a flow: a fixed, repeatable pipeline of agents. It runs in the background, and its Result comes as a later ' +
      'message: end your turn to wait for it.\n' +
      flows.map(({ name, document }) => `${describe(name, document)} ${describeParams(document)}`.trimEnd()).join('\n'),
    required: {
      flow: oneOf(
        flows.map(({ name }) => name),
        'Which flow.',
      ),
      prompt: PROMPT,
    },
    optional: { params: { type: 'object', description: "The flow's parameters, by name." } },
  }),
  Cancel: () => ({
    about: 'Stop background work that you started. Its Result will say `cancelled`.',
    required: { id: text('The id that you got when you started it.') },
  }),
  Memory: () => ({
    about: "The team's shared, lasting notes. Keep decisions and facts here that others, or you later, will need.",
    required: { action: oneOf(MEMORY_ACTIONS, '`list` gives the keys.') },
    optional: { key: text('For read, write and delete.'), value: text('For write. It replaces what was there.') },
  }),
  AskUser: () => ({
    about: 'Ask the user, and wait for the answer. Use it only for what you cannot find out or decide yourself.',
    required: { question: text('The whole question.') },
  }),
  Skill: () => ({
    about: 'Load the instructions of one of your skills, before you do work that it covers.',
    required: { name: text("The skill's name.") },
  }),
  ReadResult: () => ({
    about: 'Read on in a result that was too long and was cut.',
    required: { id: text('From the note in the cut result.') },
    optional: { offset: { type: 'integer', description: 'The character to start at.' } },
  }),
};

export function builtInToolSpec(name: keyof typeof DESCRIPTIONS, reach: Reach): ToolSpec {
  const { about, required, optional } = DESCRIPTIONS[name](reach);
  const parameters = { type: 'object', properties: { ...required, ...optional }, required: Object.keys(required) };
  return { type: 'function', function: { name, description: about.trimEnd(), parameters } };
}
