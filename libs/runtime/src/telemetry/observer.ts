import type { ModelOutcome, TokenCount } from '#core/chat';
import { queueOf } from '#core/sessions';
import { log } from '#service/log';
import type { Sweep } from '#store/due-store';
import type { NewRun, RunStore } from '#store/runs/run-store';
import type { Step } from '#store/sessions/steps';
import type { Lease } from '../lease.js';
import { METRICS } from './metrics.js';
import { adoptSessions, modelSpan, parentOfTurn, startSpan, toolSpan, turnSpan } from './spans.js';
import type { Span, SpanPlan, Tracer } from './tracer.js';

const TOOL_FAILURE = /^\{"status":"failed","error":\{"code":"(tool_error|tool_timeout|interrupted)"/;

const secondsSince = (began: number): number => (performance.now() - began) / 1000;

/** All that the services tell the metrics and traces. Without a tracer, a hook costs a few microseconds. */
class Observer {
  tracer?: Tracer;
  /** The models that the operator has named. Tenants can name any number of others, so those share one label. */
  knownModels = new Set<string | undefined>();
  private readonly turnSpans = new WeakMap<Lease, Span>();

  /** Begins the run's trace, and puts it into the run's spec. */
  async start(run: NewRun, runs: RunStore): ReturnType<RunStore['start']> {
    const span = this.tracer?.start(startSpan(run), this.tracer.incoming.getStore());
    run.spec.trace = span?.traceparent;
    const reply = await runs.start(run);
    // A span that is not ended is not sent: a refusal has no run, and a repeated request's run has its trace.
    if (span && 'run' in reply && reply.run.spec.trace === run.spec.trace) span.end();
    return reply;
  }

  async turn(lease: Lease, take: () => Promise<void>): Promise<void> {
    const { claim, session } = lease;
    const began = performance.now();
    const span = claim.run.trace ? this.tracer?.start(turnSpan(lease), parentOfTurn(claim)) : undefined;
    if (span) this.turnSpans.set(lease, span);
    try {
      await take();
    } catch (error) {
      span?.fail(lease.signal.aborted ? 'stopped' : 'internal_error');
      throw error;
    } finally {
      const [queue, seconds] = [queueOf(claim.spec), secondsSince(began)];
      METRICS.turns.observe({ queue }, seconds);
      log.debug({ run: claim.runId, session, queue, seconds }, 'A turn ended');
      span?.end();
    }
  }

  /** Sees the steps of a commit before they are sent. */
  commit(lease: Lease, steps: Step[]): void {
    const span = this.turnSpans.get(lease);
    if (span) adoptSessions(steps, span.traceparent);
    for (const step of steps) {
      if (step.type !== 'finish' || !step.outcome.error) continue;
      const { code } = JSON.parse(step.outcome.error) as { code: string };
      const { runId, run } = lease.claim;
      METRICS.failures.inc({ code });
      log.info({ run: runId, session: lease.session, tenant: run.tenant, code }, 'A task ended with an error');
      span?.fail(code);
    }
  }

  /** Gives the function to call with the attempt's outcome. */
  modelCall(lease: Lease, name: string): (outcome: ModelOutcome) => void {
    const began = performance.now();
    const span = this.spanWithin(lease, modelSpan, name);
    return (outcome) => {
      const [model, kind] = [this.labelOf(name), lease.signal.aborted ? 'stopped' : outcome.kind];
      METRICS.modelCalls.observe({ model, outcome: kind }, secondsSince(began));
      if (kind === 'retry') METRICS.retries.inc({ model });
      if (kind !== 'answer') span?.fail(kind);
      const tokens = outcome.kind === 'answer' ? outcome.tokens : undefined;
      span?.end({
        'gen_ai.usage.input_tokens': tokens?.inputTokens,
        'gen_ai.usage.output_tokens': tokens?.outputTokens,
      });
    };
  }

  /** What a run is charged, estimates included. */
  tokens(name: string, { inputTokens, outputTokens }: TokenCount): void {
    const model = this.labelOf(name);
    METRICS.tokens.inc({ model, type: 'input' }, inputTokens);
    METRICS.tokens.inc({ model, type: 'output' }, outputTokens);
  }

  /** Gives the function to call with the result. */
  toolCall(lease: Lease, tool: string): (result: string) => void {
    const began = performance.now();
    const span = this.spanWithin(lease, toolSpan, tool);
    return (result) => {
      const code = TOOL_FAILURE.exec(result)?.[1];
      METRICS.toolCalls.observe({ tool, outcome: code ?? 'result' }, secondsSince(began));
      if (code) span?.fail(code);
      span?.end();
    };
  }

  sweep({ lease, ask, timeout }: Sweep['fired']): void {
    if (lease) METRICS.rescues.inc({ kind: 'lease' }, lease);
    if (ask) METRICS.backgroundAsks.inc(ask);
    if (timeout) METRICS.timeouts.inc(timeout);
  }

  jobsAddedAgain(count: number): void {
    METRICS.rescues.inc({ kind: 'job' }, count);
  }

  private spanWithin(lease: Lease, plan: (lease: Lease, name: string) => SpanPlan, name: string): Span | undefined {
    const turn = this.turnSpans.get(lease);
    return turn && this.tracer?.start(plan(lease, name), turn.traceparent);
  }

  private labelOf(model: string): string {
    return this.knownModels.has(model) ? model : 'other';
  }
}

export const observer = new Observer();
