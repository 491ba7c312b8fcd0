// Every way to start a worker or a flow is one operation with different settings.
import { guardOf, type Permissions, refusalToUse } from '../access.js';
import type { WorkKind } from '../api/runs.js';
import type { Briefing } from '../briefing.js';
import { type Agent, type Catalog, type Named, namesIn, type Target } from '../catalog.js';
import type { Definition } from '../documents.js';
import { resolveParams } from '../flow/params.js';
import { foldName, listsName, nameList } from '../names.js';
import type { AgentRole, AgentSession, FlowSession, RunSpec, Space } from '../sessions.js';
import {
  type BlockingArguments,
  type DelegateArguments,
  type FlowTriggerArguments,
  Refusal,
  type SubTaskArguments,
} from './arguments.js';
import { mayWaitForUser } from './policy.js';

const DEFAULT_TIMEOUT_SECONDS = 300;

/** Who is calling, and all that its calls are judged by. */
export interface Caller {
  session: AgentSession;
  agent: Agent;
  briefing: Briefing;
  catalog: Catalog;
  run: RunSpec;
  permissions: Permissions;
}

export interface HandOff {
  kind: WorkKind;
  session: AgentSession | FlowSession;
  prompt: string;
  description?: string;
  /** Starts with the caller's context. */
  fork?: boolean;
  /** The caller parks, and the work is stopped after this long. Without it the caller goes on. */
  timeoutSeconds?: number;
}

function requireUse({ run, permissions }: Caller, target: Named): void {
  const refusal = refusalToUse(run, permissions, [target]);
  if (refusal) throw new Refusal(refusal.code, refusal.message);
}

function workerSpace({ session, run }: Caller): Space {
  return { user: run.user, mode: session.mode, space: session.space };
}

function worker(caller: Caller, role: AgentRole, agent: Agent, fork?: boolean): AgentSession {
  requireUse(caller, guardOf(agent.ref));
  const isClone = agent.document === caller.agent.document;
  return { role, agent: agent.ref, face: fork && isClone ? caller.session.role : undefined, ...workerSpace(caller) };
}

function flow(caller: Caller, definition: Definition<'flow'>, given?: Record<string, unknown>): FlowSession {
  requireUse(caller, definition);
  const resolved = resolveParams(definition.document, given);
  if ('problem' in resolved) throw new Refusal('invalid_arguments', resolved.problem);
  return { role: 'flow', flow: definition.name, params: resolved.params, ...workerSpace(caller) };
}

function targetNamed({ briefing: { reach } }: Caller, name: string): Target {
  const offered = reach.targets.get(foldName(name));
  if (offered) return offered.target;
  const labels = [...reach.targets.values()].map(({ label }) => label);
  throw new Refusal(
    'unknown_target',
    `You cannot delegate to ${JSON.stringify(name)}. You can to: ${nameList(labels)}.`,
  );
}

function blocking(caller: Caller, target: Target, { prompt, description, fork }: DelegateArguments): HandOff {
  if (target.kind === 'flow' && fork)
    throw new Refusal('invalid_arguments', 'A flow cannot be forked. Leave out `fork`.');
  const session = target.kind === 'flow' ? flow(caller, target) : worker(caller, 'blocking', target.agent, fork);
  const timeoutSeconds = caller.agent.document.delegateTimeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
  return { kind: target.kind === 'flow' ? 'flow' : 'delegate', session, prompt, description, fork, timeoutSeconds };
}

export function delegateBlocking(caller: Caller, { agent, prompt }: BlockingArguments): HandOff {
  return blocking(caller, targetNamed(caller, agent), { prompt });
}

export function delegateAsRoot(caller: Caller, args: DelegateArguments): HandOff {
  const { agent, prompt, description, fork, lifecycle, wait } = args;
  const target: Target = agent
    ? targetNamed(caller, agent)
    : { kind: 'agent', name: caller.agent.ref.name, agent: caller.agent };
  if (wait && lifecycle === 'persistent') {
    throw new Refusal(
      'invalid_arguments',
      'A persistent worker runs in the background. Leave out `wait` or `lifecycle`.',
    );
  }
  if (wait) return blocking(caller, target, args);
  if (target.kind === 'flow') {
    throw new Refusal('unknown_target', `"${target.name}" is a flow. Delegate to it with \`wait\`: true.`);
  }
  const session = worker(caller, lifecycle === 'persistent' ? 'persistent' : 'background', target.agent, fork);
  return { kind: 'background', session, prompt, description, fork };
}

export function splitOff(caller: Caller, { prompt, description }: SubTaskArguments): HandOff {
  return { kind: 'subtask', session: worker(caller, 'subtask', caller.agent), prompt, description };
}

export function triggerFlow(caller: Caller, { flow: name, prompt, params }: FlowTriggerArguments): HandOff {
  const isListed = listsName(namesIn(caller.agent.document.flows), name);
  const definition = isListed ? caller.catalog.get('flow', name) : undefined;
  if (!definition) {
    const choices = nameList(caller.briefing.reach.flows.map((each) => each.name));
    const code = isListed ? 'unknown_target' : 'flow_not_allowed';
    throw new Refusal(code, `You cannot trigger ${JSON.stringify(name)}. You can trigger: ${choices}.`);
  }
  const session = { ...flow(caller, definition, params), mayWaitForUser: mayWaitForUser(caller.session) };
  return { kind: 'flow', session, prompt };
}
