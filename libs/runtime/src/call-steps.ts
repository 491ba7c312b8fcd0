// The calls that a commit carries out, as its steps.
import { addressOf, teamSpace } from '#core/addresses';
import type { HandOff } from '#core/calls/hand-offs';
import { type CallPlan, refusalOf } from '#core/calls/plan';
import { type CourierSession, spaceOf, teamOf } from '#core/sessions';
import type { Settings } from '#core/settings';
import { escapeName, isId, newId, shardOfId } from '#store/keys';
import { memoryScope } from '#store/sessions/ids';
import { cancelled, completed, json, sessionPlan, type WorkRecord } from '#store/sessions/records';
import { resolve, type Step } from '#store/sessions/steps';
import type { LocalPlan } from './local-calls.js';
import type { Turn } from './turn.js';

export interface PlacedPlan<Plan = Exclude<CallPlan, LocalPlan>> {
  plan: Plan;
  position: number;
}

type PlanOf<Type> = Extract<CallPlan, { type: Type }>;

const HOUR_MS = 3_600_000;

const idFor = (kind: 's' | 'w', { lease }: Turn): string => newId(kind, shardOfId(lease.session));

function start(turn: Turn, handOff: HandOff, call: number): Step {
  const { kind, session, prompt, description, fork, timeoutSeconds } = handOff;
  const { claim } = turn.lease;
  const [id, worker] = [idFor('w', turn), idFor('s', turn)];
  // A fork has the request that led to this call, so all but the last entry.
  const source = fork ? { session: turn.lease.session, length: claim.first + claim.entries.length - 1 } : undefined;
  const plan = sessionPlan(claim.run.tenant, worker, session, { fork: source });
  const work = { id, kind, text: json(prompt), about: description ? json({ description }) : undefined };
  if (timeoutSeconds === undefined) {
    const address = session.role === 'persistent' ? addressOf(worker, session) : undefined;
    const receipt = json({ status: 'started', id, address });
    return { type: 'start', work: { ...work, reply: 'notice' }, session: plan, call, receipt };
  }
  const late = json({ code: 'timeout', message: `It was stopped after ${timeoutSeconds} s.` });
  const deadlineMs = Math.ceil(timeoutSeconds * 1000);
  return { type: 'start', work: { ...work, reply: 'call', call, deadlineMs, late }, session: plan };
}

/** One courier carries all of these, so they keep their order with any number of routers. */
function post(turn: Turn, { askSeconds }: Settings, letters: PlacedPlan<PlanOf<'mail'>>[]): Step[] {
  if (letters.length === 0) return [];
  const { session, claim } = turn.lease;
  const from = addressOf(session, claim.spec);
  const sender = { id: session, agent: turn.agent.ref.name, team: teamOf(claim.spec) };
  const courier: CourierSession = { role: 'courier', ...spaceOf(claim.spec), user: claim.run.user, sender, mails: [] };
  const mails = letters.map(({ plan: { address, message, delivery }, position }): WorkRecord => {
    const id = idFor('w', turn);
    courier.mails.push({ id, address, delivery });
    const work = { id, call: position, text: json(message), target: json(address), mail: json({ from, delivery }) };
    if (delivery !== 'ask') return { ...work, kind: 'mail', reply: 'call' };
    const late = json({ status: 'background', id });
    return { ...work, kind: 'ask', reply: 'call', deadlineMs: Math.ceil(askSeconds * 1000), late };
  });
  return [{ type: 'post', session: sessionPlan(claim.run.tenant, idFor('s', turn), courier), mails }];
}

function request(turn: Turn, settings: Settings, plan: PlanOf<'question' | 'approval'>, call: number): Step {
  const { user } = turn.lease.claim.run;
  const audience = plan.type === 'approval' ? plan.approvers : [`user:${user}`];
  const work: WorkRecord = {
    id: idFor('w', turn),
    kind: 'request',
    reply: 'call',
    call,
    request: json({ ...plan, user }),
    audience: audience.map(escapeName).join(' '),
    deadlineMs: Math.ceil(settings.requestHours * HOUR_MS),
    late: json({ code: 'no_answer', message: `No one answered within ${settings.requestHours} hours.` }),
  };
  return { type: 'request', work };
}

function cancel({ lease }: Turn, id: string, call: number): Step {
  const unknown = refusalOf({
    code: 'not_found',
    message: 'You have no open work with that id. It may have ended already: its Result then says how.',
  });
  if (!isId('w', id) || shardOfId(id) !== shardOfId(lease.session)) return resolve(call, unknown);
  const outcome = cancelled('Its caller cancelled it.');
  return { type: 'cancel', work: id, outcome, call, done: json({ status: 'cancelled', id }), unknown: json(unknown) };
}

function memory({ lease, catalog }: Turn, { action, key, value }: PlanOf<'memory'>, call: number): Step {
  const { spec } = lease.claim;
  const name = teamOf(spec) ?? '';
  const team = catalog.get('team', name);
  const scope = memoryScope(name, team ? teamSpace(team, spec) : spec);
  return { type: 'memory', call, scope, action, key: json(key), value: json(value) };
}

function stepsForCall(turn: Turn, settings: Settings, { plan, position }: PlacedPlan): Step[] {
  switch (plan.type) {
    case 'result':
      return [resolve(position, plan.result)];
    case 'handOff':
      return [start(turn, plan.handOff, position)];
    case 'cancel':
      return [cancel(turn, plan.id, position)];
    case 'memory':
      return [memory(turn, plan, position)];
    case 'question':
    case 'approval':
      return [request(turn, settings, plan, position)];
    case 'report': {
      const { output, ...report } = plan.report;
      const finish: Step = { type: 'finish', outcome: completed(output, report), afterCalls: 1 };
      return [resolve(position, { status: 'accepted' }), finish];
    }
    case 'mail':
      return [];
  }
}

export function stepsForCalls(turn: Turn, settings: Settings, placed: PlacedPlan[]): Step[] {
  const letters = placed.filter((each): each is PlacedPlan<PlanOf<'mail'>> => each.plan.type === 'mail');
  const isAsk = ({ plan }: (typeof letters)[number]): boolean => plan.delivery === 'ask';
  return [
    ...placed.flatMap((each) => stepsForCall(turn, settings, each)),
    ...post(
      turn,
      settings,
      letters.filter((letter) => !isAsk(letter)),
    ),
    ...post(turn, settings, letters.filter(isAsk)),
  ];
}
