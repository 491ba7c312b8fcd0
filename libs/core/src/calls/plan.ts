// Decides what becomes of each tool call. Other code carries it out.
import type { Delivery, Failure } from '../api/common.js';
import { namesIn } from '../catalog.js';
import type { ToolCall } from '../chat.js';
import { acceptReport } from '../flow/report.js';
import type { StepReport } from '../flow/types.js';
import { LIMITS } from '../limits.js';
import { nameList, sameName } from '../names.js';
import type { OutsideTool } from '../outside-tool.js';
import * as shapes from './arguments.js';
import { checked, parseArguments, Refusal } from './arguments.js';
import { type Caller, delegateAsRoot, delegateBlocking, type HandOff, splitOff, triggerFlow } from './hand-offs.js';
import { type BuiltInTool, mayWaitForUser, needsApproval } from './policy.js';

export type CallPlan =
  | { type: 'result'; result: Record<string, unknown> }
  | { type: 'handOff'; handOff: HandOff }
  | { type: 'mail'; address: string; message: string; delivery: Delivery }
  | { type: 'cancel'; id: string }
  | ({ type: 'memory' } & shapes.MemoryArguments)
  | { type: 'question'; question: string }
  | { type: 'approval'; tool: string; arguments: unknown; approvers: string[] }
  | { type: 'report'; report: StepReport }
  | { type: 'readResult'; id: string; offset: number }
  | { type: 'outside'; tool: OutsideTool; args: Record<string, unknown> };

export function refusalOf({ code, message }: Failure): Record<string, unknown> {
  return { status: 'failed', error: { code, message } };
}

export function refused(failure: Failure): CallPlan {
  return { type: 'result', result: refusalOf(failure) };
}

function requireSize(what: string, text: string): void {
  const bytes = Buffer.byteLength(text);
  if (bytes <= LIMITS.mailBytes) return;
  throw new Refusal(
    'too_large',
    `The ${what} has ${bytes} bytes, and the limit is 1 MiB. Shorten it, or send it in parts.`,
  );
}

function requireUser({ run }: Caller): void {
  if (run.unattended) throw new Refusal('no_answer', 'No one can answer in this conversation. Go on without.');
}

const onlyReading = (): Refusal =>
  new Refusal('tool_not_allowed', 'While you answer an ask you may only read. Answer from what you know.');

const PLANS: Record<BuiltInTool, (caller: Caller, given: Record<string, unknown>) => CallPlan> = {
  delegate: (caller, given) => ({
    type: 'handOff',
    handOff: delegateBlocking(caller, checked(shapes.BlockingArguments, given)),
  }),
  Delegate: (caller, given) => ({
    type: 'handOff',
    handOff: delegateAsRoot(caller, checked(shapes.DelegateArguments, given)),
  }),
  SubTask: (caller, given) => ({ type: 'handOff', handOff: splitOff(caller, checked(shapes.SubTaskArguments, given)) }),
  FlowTrigger: (caller, given) => ({
    type: 'handOff',
    handOff: triggerFlow(caller, checked(shapes.FlowTriggerArguments, given)),
  }),
  Cancel: (_, given) => ({ type: 'cancel', id: checked(shapes.CancelArguments, given).id }),
  Mail(_, given) {
    const { address, message, delivery = 'immediate' } = checked(shapes.MailArguments, given);
    requireSize('mail', message);
    return { type: 'mail', address, message, delivery };
  },
  Memory({ session }, given) {
    const { action, key, value } = checked(shapes.MemoryArguments, given);
    if (session.role === 'ask' && action !== 'list' && action !== 'read') throw onlyReading();
    if (action === 'write') requireSize('value', value ?? '');
    return { type: 'memory', action, key, value };
  },
  AskUser(caller, given) {
    const { question } = checked(shapes.QuestionArguments, given);
    requireUser(caller);
    return { type: 'question', question };
  },
  Skill({ briefing: { reach } }, given) {
    const { name } = checked(shapes.SkillArguments, given);
    const skill = reach.skills.find((each) => sameName(each.name, name));
    if (skill)
      return { type: 'result', result: { status: 'completed', name: skill.name, text: skill.document.body ?? '' } };
    const choices = nameList(reach.skills.map((each) => each.name));
    throw new Refusal('unknown_skill', `You have no skill ${JSON.stringify(name)}. You have: ${choices}.`);
  },
  ReadResult(_, given) {
    const { id, offset = 0 } = checked(shapes.ReadResultArguments, given);
    return { type: 'readResult', id, offset };
  },
  FlowReport({ session }, given) {
    const accepted = acceptReport(session.contract ?? { slots: {} }, given);
    if ('problem' in accepted) throw new Refusal('invalid_arguments', accepted.problem);
    return { type: 'report', report: accepted.report };
  },
};

function requireAllowed({ session, briefing }: Caller, name: string): void {
  const outside = briefing.outside.get(name);
  if (outside ? outside.readOnly || session.role !== 'ask' : briefing.allowed.has(name as BuiltInTool)) return;
  if (session.role === 'ask') throw onlyReading();
  const choices = nameList([...briefing.allowed, ...briefing.outside.keys()]);
  throw new Refusal('tool_not_allowed', `You do not have the tool ${JSON.stringify(name)}. You have: ${choices}.`);
}

function planOutside(tool: OutsideTool, args: Record<string, unknown>): CallPlan {
  const problem = tool.check(args);
  if (problem) throw new Refusal('invalid_arguments', problem);
  return { type: 'outside', tool, args };
}

function planApproval(caller: Caller, tool: string, args: unknown): CallPlan {
  if (!mayWaitForUser(caller.session)) {
    throw new Refusal(
      'needs_approval',
      `${tool} needs approval, and a worker cannot ask for it. Say in your answer what should be done.`,
    );
  }
  requireUser(caller);
  const listed = namesIn(caller.agent.document.approvers);
  return {
    type: 'approval',
    tool,
    arguments: args,
    approvers: listed.length > 0 ? listed : [`user:${caller.run.user}`],
  };
}

/** `isCleared` says that the call has its approval, or was found earlier to need none. */
export function planCall(
  caller: Caller,
  { function: { name, arguments: text } }: ToolCall,
  isCleared = false,
): CallPlan {
  try {
    requireAllowed(caller, name);
    const args = parseArguments(text);
    if (!args)
      throw new Refusal('invalid_arguments', 'The arguments are not a valid JSON object. Send the call again.');
    const outside = caller.briefing.outside.get(name);
    const plan = outside ? planOutside(outside, args) : PLANS[name as BuiltInTool](caller, args);
    const isGuarded = [name, outside?.alias ?? name].some((each) => needsApproval(caller.agent, each));
    return isGuarded && !isCleared ? planApproval(caller, name, args) : plan;
  } catch (error) {
    if (error instanceof Refusal) return refused(error);
    throw error;
  }
}

export function planCalls(caller: Caller, calls: readonly ToolCall[]): CallPlan[] {
  if (calls.length <= LIMITS.callsPerTurn) return calls.map((call) => planCall(caller, call));
  const message = `A turn may have ${LIMITS.callsPerTurn} tool calls, and this one had ${calls.length}. None of them ran.`;
  return calls.map(() => refused({ code: 'too_many_calls', message }));
}
