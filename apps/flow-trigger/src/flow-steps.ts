// Between a flow's numbered steps and the work that does them.
import { guardOf, type Permissions, refusalToUse } from '#core/access';
import type { Catalog } from '#core/catalog';
import type { FlowCommand, StepEnd } from '#core/flow/types';
import { type AgentSession, type FlowSession, spaceOf } from '#core/sessions';
import type { Entry, ResultEnvelope } from '#core/transcript';
import type { Lease } from '#runtime/lease';
import { newId, shardOfId } from '#store/keys';
import { cancelled, failed, json, sessionPlan, type WorkRecord } from '#store/sessions/records';
import type { Step } from '#store/sessions/steps';

const workIdOf = (flowSession: string, step: number): string => `w${flowSession.slice(1)}.${step}`;

/** Every entry of a flow's log but the first is the Result of a step. */
export function endOf(entry: Entry): StepEnd {
  const { id, output = '', verdict, slots, error } = (entry as { envelope: ResultEnvelope }).envelope;
  const step = Number(id.slice(id.indexOf('.') + 1));
  return error ? { step, error } : { step, report: { output, verdict, slots } };
}

export function stepFor(
  command: FlowCommand,
  { session, claim: { spec, run } }: Lease<FlowSession>,
  catalog: Catalog,
  permissions: Permissions,
): Step[] {
  if (command.type === 'stop') {
    return [{ type: 'cancel', work: workIdOf(session, command.step), outcome: cancelled('Another branch failed.') }];
  }
  if (command.type !== 'start') return [];

  const { step, node, item, input, contract } = command;
  const agent = catalog.agent({ name: command.agent, owner: { kind: 'flow', name: spec.flow } });
  const work: WorkRecord = {
    id: workIdOf(session, step),
    kind: 'step',
    reply: 'notice',
    text: json(input),
    target: json(agent?.ref.name ?? command.agent),
    about: json({ node, item }),
  };
  if (!agent) {
    const message = `There is no ${spec.mode === 'release' ? 'published ' : ''}agent "${command.agent}".`;
    return [{ type: 'start', work, outcome: failed({ code: 'unknown_target', message }) }];
  }
  const refusal = refusalToUse(run, permissions, [guardOf(agent.ref)]);
  if (refusal) return [{ type: 'start', work, outcome: failed(refusal) }];
  const { mayWaitForUser } = spec;
  const worker: AgentSession = { role: 'step', agent: agent.ref, contract, mayWaitForUser, ...spaceOf(spec) };
  return [{ type: 'start', work, session: sessionPlan(run.tenant, newId('s', shardOfId(session)), worker) }];
}
