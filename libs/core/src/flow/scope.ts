import { wholeBody } from './bodies.js';
import type { Edge, FlowNode, Split } from './graph.js';
import type { StepReport } from './types.js';

/** What a visit to a node left behind. After a failure, `output` stands in for its verdict and slots too. */
export interface Visit extends StepReport {
  failed?: boolean;
}

/** The instances that one fan-out made. */
export interface Round {
  split: Split;
  instances: Scope[];
  /** Whether its branches have yet to meet. */
  isOpen(): boolean;
}

export interface Item {
  template: FlowNode;
  text: string;
  /** From 0. */
  index: number;
  count: number;
}

/** The values and loop counts of a whole run, or of one instance of a template inside `parent`. */
export class Scope {
  readonly depth: number;
  private readonly visits = new Map<FlowNode, Visit>();
  private readonly rounds = new Map<FlowNode, Round[]>();
  private readonly taken = new Map<Edge, number>();

  constructor(
    readonly parent?: Scope,
    readonly item?: Item,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Where a branch of this scope runs `node`: it leaves each instance that the node is no part of. */
  scopeFor(node: FlowNode): Scope {
    return this.parent && !this.item?.template.body?.has(node) ? this.parent.scopeFor(node) : this;
  }

  record(node: FlowNode, visit: Visit): void {
    this.visits.set(node, visit);
    this.rounds.delete(node);
  }

  /** Replaces the values of earlier rounds, but not those of another fan-out over the template in this round. */
  recordRound(template: FlowNode, round: Round): void {
    const beside = (this.rounds.get(template) ?? []).filter((other) => other.split !== round.split && other.isOpen());
    const rounds = [...beside, round].sort((a, b) => a.split.owner.rank - b.split.owner.rank);
    for (const node of wholeBody(template)) {
      if (node !== round.split.owner) this.visits.delete(node);
      this.rounds.set(node, rounds);
    }
  }

  latest(node: FlowNode): Visit | undefined {
    const own = this.visits.get(node);
    if (own) return own;
    return this.rounds.has(node) ? this.visitsWithin(node).at(-1) : this.outerFor(node)?.latest(node);
  }

  /** The visits of every instance in item order, or undefined if the flow has not come to the node. */
  all(node: FlowNode): Visit[] | undefined {
    return this.visits.has(node) || this.rounds.has(node) ? this.visitsWithin(node) : this.outerFor(node)?.all(node);
  }

  /** Counts the edge as taken, and says how often it has been. What siblings took does not count. */
  take(edge: Edge): number {
    this.taken.set(edge, (this.taken.get(edge) ?? 0) + 1);
    return this.timesTaken(edge);
  }

  /** An instance sees its own visits and those made outside the fan-out, never a sibling's. */
  private outerFor(node: FlowNode): Scope | undefined {
    return this.item && wholeBody(this.item.template).has(node) ? undefined : this.parent;
  }

  private timesTaken(edge: Edge): number {
    return (this.taken.get(edge) ?? 0) + (this.parent?.timesTaken(edge) ?? 0);
  }

  private visitsWithin(node: FlowNode): Visit[] {
    const own = this.visits.get(node);
    const instances = (this.rounds.get(node) ?? []).flatMap((round) => round.instances);
    return [...(own ? [own] : []), ...instances.flatMap((instance) => instance.visitsWithin(node))];
  }
}
