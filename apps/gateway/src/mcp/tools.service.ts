import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { Injectable } from '@nestjs/common';
import type { RunEvent } from '#core/api/events';
import type { Run } from '#core/api/runs';
import { log } from '#service/log';
import { Callables } from '../callables/callables.js';
import { UnattendedRuns } from '../callables/unattended-runs.js';
import type { Principal } from '../http/access.js';
import { readableError } from '../http/problems.js';
import { readRequest } from '../http/requests.js';
import { RunFeed } from '../runs/run-feed.js';
import { ToolArguments, toolNameOf, toTool } from './tools.js';

type Tell = (message: string) => Promise<void>;

export interface ToolClient {
  /** Aborts when it cancels the call, or hangs up. */
  gone: AbortSignal;
  /** Missing if it has not asked for progress. */
  tell?: Tell;
}

/** Clients can restart their timeout at each piece of progress, so a quiet run still sends some. */
const LONGEST_SILENCE_MS = 5000;

function progressIn({ type, data }: RunEvent): string[] {
  if (type === 'tool.called') return [`${data.agent} calls ${data.name}`];
  if (type === 'work.started' && data.parent) return [`${data.agent}: started`];
  return type === 'work.ended' ? [`${data.agent}: ${data.status}`] : [];
}

@Injectable()
export class ToolsService {
  constructor(
    private readonly callables: Callables,
    private readonly runs: UnattendedRuns,
    private readonly feed: RunFeed,
  ) {}

  async list(caller: Principal): Promise<Tool[]> {
    return (await this.callables.list(caller)).map(toTool);
  }

  /** Undefined if the caller has no such tool. Any other failure is a result, which the client's model can read. */
  async call(caller: Principal, name: string, args: unknown, client: ToolClient): Promise<CallToolResult | undefined> {
    let run: Run | undefined;
    try {
      const callable = (await this.callables.list(caller)).find((each) => toolNameOf(each) === name);
      if (!callable) return undefined;
      run = await this.runs.start(caller, callable, readRequest(ToolArguments, args));
      const { output, usage } = await this.follow(caller, run, client);
      return { content: [{ type: 'text', text: output ?? '' }], _meta: { 'baton/run': run.id, 'baton/usage': usage } };
    } catch (error) {
      const { code, message } = readableError(error);
      const content = [{ type: 'text', text: `${code}: ${message}` } as const];
      return { content, isError: true, _meta: { 'baton/run': run?.id } };
    }
  }

  private follow(caller: Principal, run: Run, { gone, tell }: ToolClient): Promise<Run> {
    const outcome = this.runs.outcome(caller, run.id, gone);
    if (!tell) return outcome;
    const ended = new AbortController();
    this.report(run, tell, ended.signal).catch((err: unknown) => log.debug({ err }, 'Progress could not be sent'));
    return outcome.finally(() => ended.abort());
  }

  private async report({ id, agent }: Run, tell: Tell, ended: AbortSignal): Promise<void> {
    const silence = setInterval(() => void tell('Still working').catch(() => {}), LONGEST_SILENCE_MS);
    ended.addEventListener('abort', () => clearInterval(silence));
    await tell(`${agent}: started as run ${id}`);
    for await (const events of this.feed.follow(id, 0, ended)) {
      for (const message of events.flatMap(progressIn)) {
        if (ended.aborted) return;
        silence.refresh();
        await tell(message);
      }
    }
  }
}
