import { Injectable } from '@nestjs/common';
import { isAmong } from '#core/access';
import type { Piece, Reply, Run } from '#core/api/runs';
import { refusalOf } from '#core/calls/plan';
import { BatonError } from '#core/errors';
import { RunTree } from '#core/run-tree';
import { waitsOf } from '#core/waits';
import { type Answer, RunStore } from '#store/runs/run-store';
import { type StoredRequest, type StoredRun, toRun } from '#store/runs/run-view';
import { notFound, oversees, type Principal } from '../http/access.js';
import { RunWaiter, type Waiting } from './run-waiter.js';

function answerTo({ type }: StoredRequest, { answer, approved, reason }: Reply, by: string): Answer {
  if (type === 'question') {
    if (answer !== undefined && approved === undefined) {
      return { status: 'answered', by, result: { status: 'completed', answer } };
    }
    throw new BatonError('invalid_request', 'This request is a question. Send {"answer": "…"}.');
  }
  if (approved === undefined || answer !== undefined) {
    throw new BatonError('invalid_request', 'This request is an approval. Send {"approved": true} or false.');
  }
  if (approved) return { status: 'approved', by };
  const message = `The call was not approved, and did not run.${reason ? ` The reason: ${reason}` : ''}`;
  return { status: 'denied', by, result: refusalOf({ code: 'not_approved', message }) };
}

/** What a caller can do with one run that has been started. */
@Injectable()
export class RunsService {
  constructor(
    private readonly runs: RunStore,
    private readonly waiter: RunWaiter,
  ) {}

  async get(caller: Principal, id: string, wait?: Waiting): Promise<Run> {
    const find = (): Promise<StoredRun> => this.find(caller, id);
    return toRun(await (wait ? this.waiter.until(id, find, wait) : find()));
  }

  async cancel(caller: Principal, id: string): Promise<Run> {
    const run = await this.find(caller, id);
    return toRun((await this.runs.cancel(id, `The run was cancelled by ${caller.user}.`)) ?? run);
  }

  /** Parents come before their children. */
  async tree(caller: Principal, id: string): Promise<Piece[]> {
    const { endedAt } = await this.find(caller, id);
    const tree = new RunTree();
    for (let after = 0, more = true; more;) {
      const page = await this.runs.events(id, { after });
      if (!page) throw notFound('run', id);
      for (const event of page.events) tree.apply(event);
      [after, more] = [after + page.events.length, page.more];
    }
    const open = endedAt === null ? await this.runs.openWork(id) : [];
    const waits = waitsOf(open);
    for (const { id: work, usage } of open) {
      const piece = tree.pieces.get(work);
      // A flow's own count has only the steps that have ended.
      const counted = piece && piece.usage.turns > usage.turns ? piece.usage : usage;
      if (piece) tree.pieces.set(work, { ...piece, usage: counted, waitingFor: waits.get(work) });
    }
    return [...tree.pieces.values()];
  }

  /** Gives the run, unless the caller is an approver who may not read it. */
  async answer(caller: Principal, id: string, requestId: string, reply: Reply): Promise<Run | undefined> {
    const run = await this.runs.get(id);
    const request = run?.requests.find((each) => each.id === requestId);
    const audience = request?.type === 'approval' ? request.approvers : [`user:${request?.user}`];
    const mayAnswer = request && run?.spec.tenant === caller.tenant && isAmong(caller, audience);
    const mayRead = run && oversees(caller, run.spec);
    if (!mayAnswer && !mayRead) throw notFound('run', id);
    if (!request) throw notFound('open request', requestId);
    if (!mayAnswer) throw new BatonError('forbidden', `This request is for ${audience.join(', ')} to answer.`, 403);
    if (!(await this.runs.answer(requestId, answerTo(request, reply, caller.user)))) {
      throw notFound('open request', requestId);
    }
    return mayRead ? this.get(caller, id) : undefined;
  }

  private async find(caller: Principal, id: string): Promise<StoredRun> {
    const run = await this.runs.get(id);
    if (!run || !oversees(caller, run.spec)) throw notFound('run', id);
    return run;
  }
}
