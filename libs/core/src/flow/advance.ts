import type { Failure } from '../api/common.js';
import type { FlowDocument, ParamValue } from '../documents.js';
import { type Branch, branchesIn, type Fork, inBranchOrder, moveTo, replaceFork } from './branches.js';
import { compileFlow } from './compile.js';
import type { Edge, FlowNode, Split } from './graph.js';
import { BETWEEN_BRANCHES, type FlowCall, renderInput } from './input.js';
import { shortcutFrom } from './joins.js';
import { chooseWay } from './routing.js';
import { Scope } from './scope.js';
import { Traffic } from './traffic.js';
import type { FlowCommand, StepEnd } from './types.js';

const DEFAULT_MAX_LOOP = 10;
const DEFAULT_MAX_FANOUT = 4;

/** `document` has passed `checkFlow`, and `params` come from `resolveParams`. */
export function startFlow(
  document: FlowDocument,
  task: string,
  params: Record<string, ParamValue>,
): { state: FlowState; commands: FlowCommand[] } {
  const state = new FlowState({ graph: compileFlow(document), task, params });
  return { state, commands: state.begin() };
}

/**
 * Updates the state in place. The same ends in the same order always give the same commands, so the list of ends is
 * all that needs storing. The end of a step that is not running is ignored. `return` and `fail` come alone, and mean
 * that every step still open is to be stopped.
 */
export function advanceFlow(state: FlowState, end: StepEnd): FlowCommand[] {
  return state.advance(end);
}

/** One run of a flow. It lives in memory only. */
export class FlowState {
  private readonly traffic = new Traffic();
  /** A stack, so that a branch that is under way goes on before another begins. */
  private readonly ready: Branch[] = [];
  private readonly running = new Map<number, Branch>();
  private readonly returned = new Map<Branch, string | undefined>();
  private readonly maxLoop: number;
  private readonly maxFanout: number;
  private commands: FlowCommand[] = [];
  private nextStep = 0;
  private failure?: Failure;

  constructor(private readonly call: FlowCall) {
    this.maxLoop = call.graph.document.maxLoop ?? DEFAULT_MAX_LOOP;
    this.maxFanout = call.graph.document.maxFanout ?? DEFAULT_MAX_FANOUT;
  }

  begin(): FlowCommand[] {
    this.traffic.arrive({ node: this.call.graph.entry, scope: new Scope(), index: 0, retries: 0 });
    return this.proceed();
  }

  advance(end: StepEnd): FlowCommand[] {
    const branch = this.running.get(end.step);
    if (!branch || this.failure) return [];
    this.running.delete(end.step);
    branch.step = undefined;
    this.commands = [];
    this.finishStep(branch, end);
    return this.failure ? [{ type: 'fail', error: this.failure }] : this.proceed();
  }

  private proceed(): FlowCommand[] {
    this.ready.push(...this.traffic.release().reverse());
    this.startReady();
    if (this.running.size === 0) {
      this.ready.push(...this.traffic.force().reverse());
      this.startReady();
    }
    if (this.running.size > 0) return this.commands;
    const outputs = inBranchOrder(this.returned.keys()).flatMap((branch) => this.returned.get(branch) ?? []);
    return [{ type: 'return', output: outputs.join(BETWEEN_BRANCHES) }];
  }

  private startReady(): void {
    while (this.running.size < this.maxFanout) {
      const branch = this.ready.pop();
      if (!branch) return;
      if (!this.traffic.has(branch)) continue;
      const { node, scope } = branch;
      const step = (branch.step = this.nextStep++);
      this.running.set(step, branch);
      this.commands.push({
        type: 'start',
        step,
        node: node.id,
        ...(scope.item && { item: scope.item.index + 1 }),
        agent: node.document.agent,
        input: renderInput(this.call, node, scope),
        contract: node.contract,
      });
    }
  }

  private finishStep(branch: Branch, end: StepEnd): void {
    const { node, scope } = branch;
    if ('error' in end && node.document.onError !== 'resume') return this.restartOrFail(branch, end.error);
    const visit = 'report' in end ? end.report : { output: '', failed: true };
    scope.record(node, visit);
    const way = chooseWay(this.call.graph, node, scope);
    if (way.kind === 'stuck') return this.restartOrFail(branch, way.error);
    const overLimit = this.take(scope, way.kind === 'go' ? [way.edge] : way.split.edges);
    if (overLimit) return this.failBranch(branch, overLimit);
    if (way.kind === 'go') this.move(branch, way.edge, visit.output);
    else this.split(branch, way.split, way.items);
  }

  /** Counts the edges as taken, and gives the failure if that is once too often. */
  private take(scope: Scope, edges: Edge[]): Failure | undefined {
    const over = edges.find((edge) => edge.to !== this.call.graph.end && scope.take(edge) > this.maxLoop);
    const message = over && `the edge to "${over.to.id}" was already taken ${this.maxLoop} times, which is maxLoop`;
    return message === undefined ? undefined : { code: 'loop_limit', message };
  }

  private move(branch: Branch, edge: Edge | undefined, output?: string): void {
    if (!edge || edge.to === this.call.graph.end) {
      this.traffic.remove(branch);
      this.returned.set(branch, output);
      return;
    }
    branch.node = edge.to;
    branch.scope = branch.scope.scopeFor(edge.to);
    branch.retries = 0;
    this.traffic.arrive(branch, edge);
  }

  private split(branch: Branch, split: Split, items: string[] | undefined): void {
    const { scope } = branch;
    const fork: Fork = { split, scope, index: branch.index, members: new Set() };
    let starts = split.edges.map(({ to }) => ({ node: to, scope: scope.scopeFor(to) }));
    if (items) {
      const template = split.edges[0]?.to as FlowNode;
      const instances = items.map((text, index) => new Scope(scope, { template, text, index, count: items.length }));
      scope.recordRound(template, { split, instances, isOpen: () => fork.members.size > 0 });
      if (items.length === 0) return this.move(branch, shortcutFrom(split, template).edge);
      starts = instances.map((instance) => ({ node: template, scope: instance }));
    }
    moveTo(fork, branch.fork);
    starts.forEach((start, index) => {
      const child: Branch = { node: start.node, scope: start.scope, index, retries: 0 };
      moveTo(child, fork);
      this.traffic.arrive(child);
    });
    this.discard(branch);
  }

  private restartOrFail(branch: Branch, error: Failure): void {
    const { onError, maxRetries = 0 } = branch.node.document;
    if (onError === 'restart' && branch.retries++ < maxRetries) this.ready.push(branch);
    else this.failBranch(branch, error);
  }

  /** The failure aborts each fork around the branch, up to one that collects it. If none does, the flow fails. */
  private failBranch(branch: Branch, { code, message }: Failure): void {
    const failed = branch.node;
    const item = branch.scope.item ? ` (item ${branch.scope.item.index + 1})` : '';
    const error = { code, message: `Step "${failed.id}"${item} failed: ${message}` };
    const note = { output: `[${code}] ${error.message}`, failed: true };
    branch.scope.record(failed, note);

    for (let fork = branch.fork; fork; fork = branch.fork) {
      const shortcut = fork.split.onFail === 'collect' ? shortcutFrom(fork.split, branch.node) : undefined;
      if (shortcut?.edge && !this.take(branch.scope, [shortcut.edge])) {
        for (const node of shortcut.skipped) branch.scope.record(node, note);
        return this.move(branch, shortcut.edge, note.output);
      }
      for (const sibling of branchesIn(fork)) if (sibling !== branch) this.discard(sibling);
      replaceFork(branch, fork);
      branch.node = fork.split.owner;
      branch.scope = fork.scope;
    }
    this.failure = error;
  }

  private discard(branch: Branch): void {
    if (branch.step !== undefined) {
      this.running.delete(branch.step);
      this.commands.push({ type: 'stop', step: branch.step });
    }
    this.returned.delete(branch);
    this.traffic.remove(branch);
    moveTo(branch, undefined);
  }
}
