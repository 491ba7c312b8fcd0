import { Inject, Injectable } from '@nestjs/common';
import type { Failure } from '#core/api/common';
import { modelsOf } from '#core/attempts';
import { briefingOf } from '#core/briefing';
import { windowFor } from '#core/context/window';
import { readAnswer } from '#core/flow/report';
import type { AgentSession } from '#core/sessions';
import type { Settings } from '#core/settings';
import { ModelClient } from '#models/model-client';
import type { Environment } from '#service/environment';
import { ENVIRONMENT, SETTINGS } from '#service/tokens';
import { completed, failed, json } from '#store/sessions/records';
import { type Claim, SessionStore } from '#store/sessions/session-store';
import { note, say, type Step } from '#store/sessions/steps';
import { Toolbox } from '#tools/toolbox';
import { CallRound } from './call-round.js';
import type { Lease } from './lease.js';
import { Leases } from './leases.js';
import { ModelCaller } from './model-caller.js';
import type { Turn } from './turn.js';

/** One turn of an agent's session: a model call, and the tool calls that it returns. */
@Injectable()
export class TurnRunner {
  constructor(
    private readonly leases: Leases,
    private readonly modelCaller: ModelCaller,
    private readonly modelClient: ModelClient,
    private readonly toolbox: Toolbox,
    private readonly sessions: SessionStore,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(ENVIRONMENT) private readonly environment: Environment,
  ) {}

  run(session: string): Promise<void> {
    return this.leases.hold<AgentSession>(session, (lease) => this.take(lease));
  }

  private async take(lease: Lease<AgentSession>): Promise<void> {
    const turn = await this.prepare(lease);
    if ('code' in turn) return lease.commit([{ type: 'finish', outcome: failed(turn) }]);
    if (lease.calls) return new CallRound(turn, this.settings, this.sessions).resume();

    const { steps, answer } = await this.modelCaller.call(turn);
    if (!answer) return lease.commit(steps);
    const { message, tokens } = answer;
    if (message.tool_calls) return new CallRound(turn, this.settings, this.sessions).open(steps, message, tokens);
    return lease.commit([...steps, say(message, tokens), ...conclude(lease.claim, message.content ?? '')]);
  }

  private async prepare(lease: Lease<AgentSession>): Promise<Turn | Failure> {
    const { spec, run, attempt, memo, models: allowed } = lease.claim;
    const catalog = await lease.catalog();
    const agent = catalog.agent(spec.agent);
    if (!agent)
      return { code: 'unknown_target', message: `The agent "${spec.agent.name}" is no longer in the catalog.` };
    const models = modelsOf(agent.document, this.environment.defaultModel, allowed);
    if ('code' in models) return models;

    const model = models[Math.min(attempt.model ?? 0, models.length - 1)] as string;
    const window = windowFor(model, this.modelClient.contextWindow(model), memo.window);
    const briefing = briefingOf(catalog, spec, agent, await this.toolbox.toolsFor(run.tenant, agent.document));
    return { lease, catalog, agent, briefing, models, model, window };
  }
}

/** What a final answer leads to. A flow step's has to hold what the flow needs. */
function conclude({ spec, memo }: Claim<AgentSession>, text: string): Step[] {
  if (!spec.contract) return [{ type: 'answer', outcome: completed(text) }];
  const reading = readAnswer(spec.contract, text, memo.reminded === true);
  if ('error' in reading) return [{ type: 'finish', outcome: failed(reading.error) }];
  if ('remind' in reading) {
    return [note({ memo: { ...memo, reminded: true } }), { type: 'remind', text: json(reading.remind) }];
  }
  const { output, ...report } = reading.report;
  return [{ type: 'answer', outcome: completed(output, report) }];
}
