import type { FlowNode, Split } from './graph.js';
import type { Scope } from './scope.js';

/** One thread of a run. It waits for `node`, is queued for it, runs it, or has returned. */
export interface Branch {
  node: FlowNode;
  scope: Scope;
  /** The innermost split whose branches have yet to meet. */
  fork?: Fork;
  /** Its place among the fork's branches. */
  index: number;
  /** How often the step of this visit was restarted. */
  retries: number;
  /** While it runs. */
  step?: number;
}

/** A split that a run has made. In its own `fork` it takes the place of the branch that made it. */
export interface Fork {
  split: Split;
  scope: Scope;
  fork?: Fork;
  index: number;
  members: Set<Branch | Fork>;
}

/** Makes `member` a part of `fork` only, and drops the forks that this leaves empty. */
export function moveTo(member: Branch | Fork, fork: Fork | undefined): void {
  const left = member.fork;
  if (left === fork) return;
  member.fork = fork;
  fork?.members.add(member);
  left?.members.delete(member);
  if (left?.members.size === 0) moveTo(left, undefined);
}

export function branchesIn(member: Branch | Fork): Branch[] {
  return 'members' in member ? [...member.members].flatMap(branchesIn) : [member];
}

/** The member, then the forks around it from the inside out. */
function lineage(member: Branch | Fork): (Branch | Fork)[] {
  return member.fork ? [member, ...lineage(member.fork)] : [member];
}

/** Lets the branch stand in for one of the forks around it. */
export function replaceFork(branch: Branch, fork: Fork): void {
  branch.index = fork.index;
  moveTo(branch, fork.fork);
}

/** Makes one branch of those that have met at a node. A fork ends when all of its branches have become one. */
export function merge(branch: Branch, others: Branch[]): void {
  for (const other of others) {
    const around = lineage(other);
    while (branch.fork && !around.includes(branch.fork)) replaceFork(branch, branch.fork);
    if (other.fork === branch.fork) branch.index = Math.min(branch.index, other.index);
    moveTo(other, undefined);
  }
  while (branch.fork?.members.size === 1 && !isJustSplit(branch, branch.fork)) replaceFork(branch, branch.fork);
}

/** Being alone does not end a fork that had only one branch from the start. */
function isJustSplit({ node, scope }: Branch, { split, scope: forkScope }: Fork): boolean {
  return split.list ? scope.depth > forkScope.depth : split.edges.every((edge) => edge.to === node);
}

/** In the order of the lists and items that they came from. */
export function inBranchOrder(branches: Iterable<Branch>): Branch[] {
  const placed = [...branches].map((branch) => ({ branch, place: lineage(branch).reverse() }));
  placed.sort((a, b) => {
    const differences = a.place.map(({ index }, depth) => index - (b.place[depth]?.index ?? index));
    return differences.find((difference) => difference !== 0) ?? 0;
  });
  return placed.map(({ branch }) => branch);
}
