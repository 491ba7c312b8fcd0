// The names and attributes of spans, after OpenTelemetry's GenAI conventions, and how they hang together.
import { nameOf, type SessionSpec } from '#core/sessions';
import type { NewRun } from '#store/runs/run-store';
import { json } from '#store/sessions/records';
import type { Claim } from '#store/sessions/session-store';
import type { Step } from '#store/sessions/steps';
import type { Lease } from '../lease.js';
import type { SpanPlan } from './tracer.js';

/** The conventions name a provider by the API that it speaks. */
const PROVIDER = { 'gen_ai.provider.name': 'openai' };

function operation(name: string, subject: string, { session, claim }: Lease, attributes: object): SpanPlan {
  const ids = { 'gen_ai.conversation.id': session, 'baton.run.id': claim.runId, 'baton.tenant': claim.run.tenant };
  return { name: `${name} ${subject}`, attributes: { 'gen_ai.operation.name': name, ...ids, ...attributes } };
}

export function startSpan({ id, spec }: NewRun): SpanPlan {
  const attributes = { 'baton.run.id': id, 'baton.tenant': spec.tenant, 'baton.mode': spec.mode };
  return { name: `start_run ${spec.target}`, kind: 'SERVER', attributes };
}

export function turnSpan(lease: Lease): SpanPlan {
  const { spec } = lease.claim;
  const name = nameOf(spec);
  if (spec.role === 'courier') return operation('route_mail', name, lease, { 'baton.mail.count': spec.mails.length });
  if (spec.role === 'flow') return operation('invoke_workflow', name, lease, { 'gen_ai.workflow.name': name });
  return operation('invoke_agent', name, lease, { ...PROVIDER, 'gen_ai.agent.name': name, 'baton.role': spec.role });
}

export function modelSpan(lease: Lease, model: string): SpanPlan {
  const attributes = { ...PROVIDER, 'gen_ai.request.model': model, 'gen_ai.agent.name': nameOf(lease.claim.spec) };
  return { ...operation('chat', model, lease, attributes), kind: 'CLIENT' };
}

export function toolSpan(lease: Lease, tool: string): SpanPlan {
  return operation('execute_tool', tool, lease, { 'gen_ai.tool.name': tool, 'gen_ai.tool.type': 'function' });
}

/** A session that lives for one task remembers the turn that started it. */
type TracedSpec = SessionSpec & { trace?: string };

export function parentOfTurn({ spec, run }: Claim<TracedSpec>): string | undefined {
  return spec.trace ?? run.trace;
}

/** Makes the span the parent of the turns of the sessions that these steps make. Lasting ones serve many runs. */
export function adoptSessions(steps: Step[], trace: string): void {
  for (const step of steps) {
    const record = 'session' in step ? step.session?.record : undefined;
    if (record && !record.lasting) record.spec = json({ ...JSON.parse(record.spec as string), trace });
  }
}
