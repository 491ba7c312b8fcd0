import { Injectable } from '@nestjs/common';
import { addressOf, findMember, guardsOf, memberAddress, memberSession } from '#core/addresses';
import type { Delivery } from '#core/api/common';
import type { StartRun } from '#core/api/runs';
import type { Catalog, Named } from '#core/catalog';
import { BatonError } from '#core/errors';
import { resolveParams } from '#core/flow/params';
import { LIMITS } from '#core/limits';
import { type AgentSession, askForkOf, type FlowSession, type Space } from '#core/sessions';
import { newId, shardOfTenant } from '#store/keys';
import { memberId } from '#store/sessions/ids';
import { type SessionOptions, type SessionPlan, sessionPlan } from '#store/sessions/records';
import { SessionStore } from '#store/sessions/session-store';
import { notFound, type Principal } from '../http/access.js';
import { CallerCatalog } from '../http/caller-catalog.js';

/** Where a run's input goes. */
export interface Destination {
  target: string;
  id: string;
  spec: AgentSession | FlowSession;
  /** What the caller must be allowed to use. */
  guards: Named[];
  /** Missing where the session is there already. */
  plan?: SessionPlan;
  delivery?: Delivery;
}

const invalid = (message: string): BatonError => new BatonError('invalid_request', message);

function unknownTarget(what: string, name: string, { mode }: Space): BatonError {
  const message = `There is no ${mode === 'release' ? 'published ' : ''}${what} ${JSON.stringify(name.slice(0, 300))}.`;
  return new BatonError('unknown_target', message, 404);
}

function checkCombination({ agent, session, to, flow, params, delivery }: StartRun): void {
  if ([agent, session, to, flow].filter((given) => given !== undefined).length !== 1) {
    throw invalid('Give exactly one of `agent`, `session`, `to` and `flow`.');
  }
  if (params && flow === undefined) throw invalid('`params` go with `flow`.');
  if (delivery === 'ask' && to === undefined) throw invalid('The delivery `ask` goes with `to`.');
}

function checkSize(input: string, { role }: Destination['spec']): void {
  if (role === 'conversation' || role === 'flow' || Buffer.byteLength(input) <= LIMITS.mailBytes) return;
  throw new BatonError('too_large', 'Input for a team or a worker is a mail, which may have at most 1 MiB.', 413);
}

function newConversation(catalog: Catalog, name: string, space: Space): Omit<Destination, 'id'> {
  const agent = catalog.get('agent', name);
  if (!agent) throw unknownTarget('agent', name, space);
  return { target: agent.name, spec: { role: 'conversation', agent: { name: agent.name }, ...space }, guards: [agent] };
}

function newFlow(catalog: Catalog, { flow: name = '', params }: StartRun, space: Space): Omit<Destination, 'id'> {
  const flow = catalog.get('flow', name);
  if (!flow) throw unknownTarget('flow', name, space);
  const resolved = resolveParams(flow.document, params);
  if ('problem' in resolved) throw invalid(resolved.problem);
  const spec: FlowSession = { role: 'flow', flow: flow.name, params: resolved.params, mayWaitForUser: true, ...space };
  return { target: flow.name, spec, guards: [flow] };
}

function teamMember(caller: Principal, catalog: Catalog, body: StartRun, space: Space): Destination {
  const { to = '', delivery = 'immediate' } = body;
  const member = findMember(catalog, to);
  if (!member) throw unknownTarget('team or member', to, space);
  const spec = memberSession(member, space);
  const id = memberId(caller.tenant, caller.head.born, spec);
  const plan =
    delivery === 'ask'
      ? sessionPlan(caller.tenant, newSessionId(caller), askForkOf(spec, caller.user), { fork: { session: id } })
      : sessionPlan(caller.tenant, id, spec);
  const target = to.includes('/') ? memberAddress(member) : member.team.name;
  return { target, id, spec, guards: guardsOf(catalog, spec) ?? [], plan, delivery };
}

const newSessionId = ({ tenant }: Principal): string => newId('s', shardOfTenant(tenant));

/** Finds the session that a request to start a run means, if the caller may send it work. */
@Injectable()
export class Destinations {
  constructor(
    private readonly catalogs: CallerCatalog,
    private readonly sessions: SessionStore,
  ) {}

  async resolve(caller: Principal, body: StartRun, options: SessionOptions): Promise<Destination> {
    checkCombination(body);
    const destination = await (body.session === undefined
      ? this.named(caller, body, options)
      : this.continued(caller, body, body.session));
    await this.catalogs.requireUse(caller, destination.guards);
    checkSize(body.input, destination.spec);
    return destination;
  }

  private async named(caller: Principal, body: StartRun, options: SessionOptions): Promise<Destination> {
    const space: Space = { user: caller.user, mode: body.mode ?? 'release', space: body.space };
    const catalog = await this.catalogs.definitions(caller, space.mode);
    if (body.to !== undefined) return teamMember(caller, catalog, body, space);
    const fresh =
      body.agent === undefined ? newFlow(catalog, body, space) : newConversation(catalog, body.agent, space);
    const id = newSessionId(caller);
    return { ...fresh, id, plan: sessionPlan(caller.tenant, id, fresh.spec, options) };
  }

  private async continued(caller: Principal, body: StartRun, id: string): Promise<Destination> {
    const found = await this.sessions.find(caller.tenant, id);
    if (!found?.isListed || (found.spec.user ?? caller.user) !== caller.user) throw notFound('session', id);
    const spec = found.spec as AgentSession;
    for (const field of ['mode', 'space'] as const) {
      if (body[field] === undefined || body[field] === spec[field]) continue;
      throw invalid(`The session's ${field} is ${JSON.stringify(spec[field] ?? null)}, and cannot change.`);
    }
    const guards = guardsOf(await this.catalogs.definitions(caller, spec.mode), spec);
    if (!guards) throw unknownTarget('agent', spec.agent.name, spec);
    const target = spec.role === 'member' ? addressOf(id, spec) : spec.agent.name;
    return { target, id, spec, guards, delivery: body.delivery ?? 'immediate' };
  }
}
