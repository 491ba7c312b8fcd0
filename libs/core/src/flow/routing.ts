import type { Failure } from '../api/common.js';
import { LIMITS } from '../limits.js';
import { foldName, nameList } from '../names.js';
import type { CompiledRoute, Edge, FlowNode, Graph, Split } from './graph.js';
import { fieldOf, latestVisit } from './input.js';
import type { Scope } from './scope.js';

export type Way =
  | { kind: 'go'; edge: Edge }
  /** `items` is there for a fan-out over a list. */
  | { kind: 'split'; split: Split; items?: string[] }
  | { kind: 'stuck'; error: Failure };

/** Where a branch goes from a node whose visit is recorded in `scope`. */
export function chooseWay(graph: Graph, node: FlowNode, scope: Scope): Way {
  let route = node.route as CompiledRoute;
  while (route.kind === 'switch') {
    const visit = latestVisit(graph, route.value, scope);
    const given = visit && fieldOf(visit, route.value);
    const matched = typeof given === 'string' ? route.cases.get(foldName(given.trim())) : undefined;
    const chosen = matched ?? route.default;
    if (!chosen) {
      const found = given === undefined ? 'was not given' : `is ${JSON.stringify(given)}`;
      return stuck('no_verdict', `${route.value.text} ${found}, but the cases are ${nameList(route.names)}`);
    }
    route = chosen;
  }
  if (route.kind === 'go') return route;
  if (!route.list) return { kind: 'split', split: route };

  const visit = latestVisit(graph, route.list, scope);
  const items = visit?.failed ? [] : visit && fieldOf(visit, route.list);
  if (!Array.isArray(items)) return stuck('no_verdict', `${route.list.text}, the list to fan out over, was not given`);
  if (items.length > LIMITS.fanoutItems) {
    const message = `${route.list.text} has ${items.length} items, and a fan-out takes at most ${LIMITS.fanoutItems}`;
    return stuck('too_many_items', message);
  }
  return { kind: 'split', split: route, items };
}

function stuck(code: string, message: string): Way {
  return { kind: 'stuck', error: { code, message } };
}
