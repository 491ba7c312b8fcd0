import { Injectable } from '@nestjs/common';
import { Callables } from '../callables/callables.js';
import { UnattendedRuns } from '../callables/unattended-runs.js';
import type { Principal } from '../http/access.js';
import type { CompletionFields } from './completion.fields.js';
import { Completion } from './completion.js';
import { asConversation, asTask } from './messages.js';

@Injectable()
export class CompletionsService {
  constructor(
    private readonly callables: Callables,
    private readonly runs: UnattendedRuns,
  ) {}

  /** Resolves once the run is on disk, so that a refusal still gets its own status. */
  async start(
    caller: Principal,
    body: CompletionFields,
    hangUp: AbortSignal,
    idempotencyKey?: string,
  ): Promise<Completion> {
    const { model, messages, params, budget, stream_options: options } = body;
    const callable = await this.callables.find(caller, model);
    const said = callable.kind === 'flow' ? { input: asTask(messages) } : asConversation(messages);
    const run = await this.runs.start(caller, callable, { ...said, params, budget, idempotencyKey });
    return new Completion(callable.id, run, this.runs.outcome(caller, run.id, hangUp), options?.include_usage);
  }
}
