import type { Permissions } from '#core/access';
import type { Caller } from '#core/calls/hand-offs';
import { type CallState, startable } from '#core/calls/order';
import { planCall, planCalls, refusalOf } from '#core/calls/plan';
import type { AssistantMessage, TokenCount, ToolCall } from '#core/chat';
import type { OutsideTool } from '#core/outside-tool';
import type { Settings } from '#core/settings';
import { callsOf } from '#core/transcript';
import type { SessionStore } from '#store/sessions/session-store';
import { resolve, say, type Step } from '#store/sessions/steps';
import { type PlacedPlan, stepsForCalls } from './call-steps.js';
import type { Decision } from './lease.js';
import { isLocal, type LocalPlan, runLocally } from './local-calls.js';
import type { Turn } from './turn.js';

const INTERRUPTED = refusalOf({
  code: 'interrupted',
  message: 'A crash cut this call off. It may or may not have taken effect: check before you call it again.',
});

interface Advance extends Decision {
  starting: PlacedPlan<LocalPlan>[];
}

/**
 * Sees the tool calls of one turn through. A call is recorded as started before it starts, and its result as soon as
 * it ends. The lease is held only while a call runs in this process.
 */
export class CallRound {
  private calls: ToolCall[] = [];
  private readonly running = new Set<number>();
  /** Results that are not recorded yet. */
  private readonly results = new Map<number, string | object>();
  private crash?: { error: unknown };

  constructor(
    private readonly turn: Turn,
    private readonly settings: Settings,
    private readonly sessions: SessionStore,
  ) {}

  /** Records the message, after the steps `before`, in one commit with all that its calls start. */
  async open(before: Step[], message: AssistantMessage, tokens: TokenCount): Promise<void> {
    const { lease } = this.turn;
    this.calls = message.tool_calls ?? [];
    lease.claim.entries.push({ assistant: message });
    const advance = await lease.decide((permissions) => {
      const plans = planCalls(this.caller(permissions), this.calls);
      const states = plans.map((plan): CallState => (isLocal(plan) ? 't' : plan.type === 'result' ? 'd' : 'w'));
      const opening = say(
        message,
        tokens,
        states.map((state) => (state === 't' ? 't' : 'w')),
      );
      const remote = plans.flatMap((plan, position) => (isLocal(plan) ? [] : [{ plan, position }]));
      return this.advance(permissions, states, [...before, opening], remote);
    });
    await this.follow(advance);
  }

  /** Goes on with calls that an earlier holder left: after an approval, a drain or a crash. */
  async resume(): Promise<void> {
    const { lease } = this.turn;
    this.calls = callsOf(lease.claim.entries.at(-1));
    const states = this.storedStates().map((state, position) => {
      if (state !== 's') return state;
      const tool = this.toolAt(position);
      if (tool?.readOnly || tool?.repeatable || this.calls[position]?.function.name === 'ReadResult') return 't';
      this.results.set(position, INTERRUPTED);
      return state;
    });
    await this.follow(await this.record(states));
  }

  private async follow(advance: Advance): Promise<void> {
    const { lease } = this.turn;
    while (advance.hold) {
      for (const placed of advance.starting) this.start(placed);
      // An approval may have come in since the last decision.
      const states = this.storedStates();
      if (this.startableAmong(states).length === 0) await lease.bell.wait();
      if (this.crash) throw this.crash.error;
      advance = await this.record(states);
    }
  }

  private start({ plan, position }: PlacedPlan<LocalPlan>): void {
    this.running.add(position);
    runLocally(this.turn, this.sessions, plan, position)
      .then((result) => this.results.set(position, result))
      .catch((error: unknown) => (this.crash = { error }))
      .finally(this.turn.lease.bell.ring);
  }

  /** Commits the results that are in, with whatever they make way for. */
  private record(states: CallState[]): Promise<Advance> {
    const steps = [...this.results].map(([position, result]) => {
      states[position] = 'd';
      this.running.delete(position);
      return resolve(position, result);
    });
    this.results.clear();
    return this.turn.lease.decide((permissions) => this.advance(permissions, [...states], steps, []));
  }

  /** Adds the calls that may start now to a commit. `remote` are those that the commit itself carries out. */
  private advance(permissions: Permissions, states: CallState[], before: Step[], remote: PlacedPlan[]): Advance {
    const marks: Step[] = [];
    const starting: Advance['starting'] = [];
    // A call that is refused at this point makes way for the next in its lane.
    for (let next = this.startableAmong(states); next.length > 0; next = this.startableAmong(states)) {
      for (const position of next) {
        const plan = planCall(this.caller(permissions), this.calls[position] as ToolCall, true);
        if (isLocal(plan)) starting.push({ plan, position });
        else remote.push({ plan, position });
        states[position] = isLocal(plan) ? 's' : 'd';
        marks.push({ type: 'mark', call: position, state: isLocal(plan) ? 's' : 'w' });
      }
    }
    const steps = [...before, ...marks, ...stepsForCalls(this.turn, this.settings, remote)];
    return { steps, starting, hold: starting.length + this.running.size > 0 };
  }

  private startableAmong(states: CallState[]): number[] {
    return startable(states.map((state, position) => ({ state, tool: this.toolAt(position) })));
  }

  private storedStates(): CallState[] {
    return [...this.turn.lease.calls] as CallState[];
  }

  private toolAt(position: number): OutsideTool | undefined {
    return this.turn.briefing.outside.get(this.calls[position]?.function.name ?? '');
  }

  private caller(permissions: Permissions): Caller {
    const { lease, agent, briefing, catalog } = this.turn;
    return { session: lease.claim.spec, run: lease.claim.run, agent, briefing, catalog, permissions };
  }
}
