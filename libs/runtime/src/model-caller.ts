import { Inject, Injectable } from '@nestjs/common';
import { afterFault, afterOverflow, afterRefusal, type NextAttempt } from '#core/attempts';
import { storable } from '#core/calls/storable';
import type { AssistantMessage, ModelOutcome, TokenCount } from '#core/chat';
import { planRequest, type RequestPlan } from '#core/context/request';
import { tokensInMessage } from '#core/context/tokens';
import { shrinkWindow } from '#core/context/window';
import type { Settings } from '#core/settings';
import { ModelClient } from '#models/model-client';
import { log } from '#service/log';
import { SETTINGS } from '#service/tokens';
import { RunStore } from '#store/runs/run-store';
import { failed } from '#store/sessions/records';
import { SessionStore } from '#store/sessions/session-store';
import { note, spend, type Step } from '#store/sessions/steps';
import { Leases } from './leases.js';
import { LiveText } from './live-text.js';
import { observer } from './telemetry/observer.js';
import type { Turn } from './turn.js';

type Request = Exclude<RequestPlan, { type: 'holdBack' }>;
type Setback = Exclude<ModelOutcome, { kind: 'answer' }>;

const NO_SUMMARY: ModelOutcome = { kind: 'answer', message: { role: 'assistant', content: '' } };

/** Without an answer the steps are all that this turn does: they record a summary, a wait or a failure. */
export interface Called {
  steps: Step[];
  answer?: { message: AssistantMessage; tokens: TokenCount };
}

/** Makes one attempt at a turn's model call. Waiting for the next is state in Redis, and holds no slot. */
@Injectable()
export class ModelCaller {
  constructor(
    private readonly client: ModelClient,
    private readonly leases: Leases,
    private readonly sessions: SessionStore,
    private readonly runs: RunStore,
    @Inject(SETTINGS) private readonly settings: Settings,
  ) {}

  async call(turn: Turn): Promise<Called> {
    const { lease, agent, briefing, model } = turn;
    const { claim, signal } = lease;
    const pauseMs = (claim.pauses[model] ?? 0) - claim.now;
    if (pauseMs > 0) {
      return { steps: this.backOff(turn, claim.attempt.reason ?? 'another call was told to wait', claim.now, pauseMs) };
    }

    const request = await this.fit(turn);
    const isSummary = request.type === 'summarise';
    const text = this.liveText(turn);
    const began = Date.now();
    const observe = observer.modelCall(lease, model);
    let outcome = await this.client.complete({
      model,
      messages: request.messages,
      tools: isSummary ? [] : briefing.tools,
      signal,
      onText: isSummary ? () => {} : text.add,
    });
    observe(outcome);
    const steps = text.end(outcome.kind === 'answer');
    signal.throwIfAborted();
    // The same summary would be cut off or withheld again at every later turn, and so stop the session for good.
    if (isSummary && outcome.kind === 'refused' && outcome.unfinished) outcome = NO_SUMMARY;
    if (outcome.kind !== 'answer') {
      return { steps: [...steps, ...(await this.recover(turn, request, outcome, claim.now + Date.now() - began))] };
    }

    const tokens = outcome.tokens ?? { inputTokens: request.tokens, outputTokens: tokensInMessage(outcome.message) };
    observer.tokens(model, tokens);
    steps.push(spend(agent.ref.name, model, tokens));
    if (!isSummary) {
      const message = storable(outcome.message, claim.entries, claim.first + claim.entries.length);
      return { steps, answer: { message, tokens } };
    }
    const memo = { ...claim.memo, ...request.recap(outcome.message.content ?? '') };
    const attempt = { model: claim.attempt.model, givenUp: claim.attempt.givenUp };
    return { steps: [...steps, note({ memo, attempt, from: claim.first + request.count })] };
  }

  /** Plans a request that fits the window, and puts off the input that does not. */
  private async fit({ lease, briefing, window }: Turn): Promise<Request> {
    const { entries, memo, opened, first, attempt } = lease.claim;
    for (;;) {
      const plan = planRequest({
        system: briefing.system,
        fixedTokens: briefing.tokens,
        summary: memo.summary,
        task: memo.task,
        entries,
        taskStart: opened - first,
        window,
        tooLong: attempt.tooLong,
      });
      if (plan.type !== 'holdBack') return plan;
      await lease.commit([plan], true);
      entries.length -= plan.count;
    }
  }

  private liveText({ lease }: Turn): LiveText {
    const text = new LiveText(
      lease.session,
      () => this.leases.isLive(lease),
      (event) => void this.runs.publish(lease.claim.runId, event).catch(() => {}),
    );
    if (lease.claim.deaths > 0) text.reset();
    return text;
  }

  private async recover(turn: Turn, request: Request, outcome: Setback, now: number): Promise<Step[]> {
    const { lease, model, models, window } = turn;
    const { attempt, memo, runId } = lease.claim;
    const { kind, message } = outcome;
    log.warn({ run: runId, session: lease.session, model, kind, reason: message }, 'A model call failed');
    if (kind === 'refused') return stepsFor(afterRefusal({ attempt, models, message }));
    if (kind === 'overflow') {
      const tokens = shrinkWindow(window, {
        tokens: request.tokens,
        namedLimit: outcome.contextWindow,
        isRepeat: Boolean(attempt.overflows),
      });
      const learned = { model, configured: this.client.contextWindow(model), tokens };
      const next = afterOverflow({ attempt, models, message }, request.tokens);
      // If a shorter request did not help, the window was not the cause, and the session must not be left with a tiny one.
      const isLearning = next.type === 'again' && next.attempt.model === attempt.model;
      return [note({ memo: { ...memo, window: isLearning ? learned : undefined } }), ...stepsFor(next)];
    }
    const pauseMs = outcome.retryAfterMs;
    if (pauseMs) await lease.patiently(() => this.sessions.pauseModel(model, pauseMs));
    return this.backOff(turn, message, now, pauseMs);
  }

  private backOff({ lease, models }: Turn, message: string, now: number, pauseMs?: number): Step[] {
    const clock = { now, retryMs: this.settings.modelRetrySeconds * 1000, jitter: Math.random(), pauseMs };
    return stepsFor(afterFault({ attempt: lease.claim.attempt, models, message }, clock));
  }
}

function stepsFor(next: NextAttempt): Step[] {
  if (next.type === 'fail') return [{ type: 'finish', outcome: failed(next.error) }];
  const noted = note({ attempt: next.attempt });
  return next.afterMs > 0 ? [noted, { type: 'sleep', ms: next.afterMs }] : [noted];
}
