import { type Branch, merge } from './branches.js';
import { closesLoop, type Edge, type FlowNode, remembered } from './graph.js';
import { awaitedBy } from './joins.js';
import type { Scope } from './scope.js';

/** A branch that waits to go round a loop is still on the edge, and so in the round that it came from. */
type Place = FlowNode | Edge;

/** The branches that wait for one node in one scope. */
interface Gate {
  node: FlowNode;
  scope: Scope;
  branches: Set<Branch>;
}

interface Area {
  gates: Map<FlowNode, Gate>;
  /** The branches at each place. An unfinished instance counts as one at its template. */
  counts: Map<Place, number>;
  /** A shut gate watches one place that it waits for, and is looked at again only when that is empty. */
  watchers: Map<Place, Gate[]>;
}

/** Knows where the live branches are, and holds each back until no other can still come to the same node. */
export class Traffic {
  private readonly positions = new Map<Branch, { scope: Scope; place: Place }>();
  private readonly shut = new Set<Gate>();
  private unchecked: Gate[] = [];
  private readonly areaOf = remembered<Scope, Area>(() => ({
    gates: new Map(),
    counts: new Map(),
    watchers: new Map(),
  }));

  /** Puts the branch before its node. `by` is the edge that it came along, unless a split has just made it. */
  arrive(branch: Branch, by?: Edge): void {
    const { node, scope } = branch;
    this.put(branch, by && closesLoop(by) ? by : node);
    const { gates } = this.areaOf(scope);
    const gate = gates.get(node) ?? { node, scope, branches: new Set() };
    gate.branches.add(branch);
    if (gates.has(node)) return;
    gates.set(node, gate);
    this.shut.add(gate);
    this.unchecked.push(gate);
  }

  remove(branch: Branch): void {
    const position = this.positions.get(branch);
    if (!position) return;
    this.positions.delete(branch);
    const gate = 'to' in position.place ? position.place.to : position.place;
    this.leaveGate(branch, this.areaOf(position.scope).gates.get(gate));
    this.vacate(position.scope, position.place);
  }

  has(branch: Branch): boolean {
    return this.positions.has(branch);
  }

  /** The branches that may now run their node, one for each gate that opens. */
  release(): Branch[] {
    const released: Branch[] = [];
    while (this.unchecked.length > 0) {
      const gates = this.unchecked;
      this.unchecked = [];
      for (const gate of gates) if (this.shut.has(gate) && !this.keepShut(gate)) released.push(this.open(gate));
    }
    return released;
  }

  /**
   * For when nothing runs: loops can make gates wait for each other. The innermost branch that wants to go round
   * again goes first, so that what comes after the loop sees its last result.
   */
  force(): Branch[] {
    const loops = (gate: Gate): boolean => [...gate.branches].some((b) => this.positions.get(b)?.place !== gate.node);
    const urgency = (gate: Gate): number => (loops(gate) ? gate.node.rank + 1 : -gate.node.rank);
    const [first] = [...this.shut].sort((a, b) => b.scope.depth - a.scope.depth || urgency(b) - urgency(a));
    return first ? [this.open(first), ...this.release()] : [];
  }

  private keepShut(gate: Gate): boolean {
    const { counts, watchers } = this.areaOf(gate.scope);
    for (const place of counts.keys()) {
      if (!waitsFor(gate.node, place)) continue;
      const watching = watchers.get(place);
      if (watching) watching.push(gate);
      else watchers.set(place, [gate]);
      return true;
    }
    return false;
  }

  private open(gate: Gate): Branch {
    const [branch, ...others] = gate.branches as Set<Branch> & [Branch, ...Branch[]];
    this.leaveGate(branch, gate);
    this.put(branch, gate.node);
    for (const other of others) this.remove(other);
    merge(branch, others);
    return branch;
  }

  private leaveGate(branch: Branch, gate: Gate | undefined): void {
    if (!gate?.branches.delete(branch) || gate.branches.size > 0) return;
    this.shut.delete(gate);
    this.areaOf(gate.scope).gates.delete(gate.node);
  }

  private put(branch: Branch, place: Place): void {
    const before = this.positions.get(branch);
    this.positions.set(branch, { scope: branch.scope, place });
    this.occupy(branch.scope, place);
    if (before) this.vacate(before.scope, before.place);
  }

  private occupy(scope: Scope, place: Place): void {
    const { counts } = this.areaOf(scope);
    if (counts.size === 0 && scope.parent && scope.item) this.occupy(scope.parent, scope.item.template);
    counts.set(place, (counts.get(place) ?? 0) + 1);
  }

  private vacate(scope: Scope, place: Place): void {
    const { counts, watchers } = this.areaOf(scope);
    const left = (counts.get(place) ?? 0) - 1;
    if (left > 0) {
      counts.set(place, left);
      return;
    }
    counts.delete(place);
    this.unchecked.push(...(watchers.get(place) ?? []));
    watchers.delete(place);
    if (counts.size === 0 && scope.parent && scope.item) this.vacate(scope.parent, scope.item.template);
  }
}

function waitsFor(node: FlowNode, place: Place): boolean {
  if ('to' in place) return place.to !== node && awaitedBy(node).has(place.from);
  return place !== node && awaitedBy(node).has(place);
}
