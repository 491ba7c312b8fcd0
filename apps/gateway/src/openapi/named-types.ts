import type { Draft, DraftView } from '#core/api/catalog';
import type { Problem } from '#core/api/common';
import type { RunEvent } from '#core/api/events';

/** Types that `@Describe` can name, where a route's signature does not show them. The build makes their schemas. */
export interface NamedTypes {
  problem: Problem;
  event: RunEvent;
  jsonRpc: { jsonrpc: '2.0'; method: string; id?: string | number; params?: Record<string, unknown> };
  agentDraft: Draft<'agent'>;
  teamDraft: Draft<'team'>;
  flowDraft: Draft<'flow'>;
  skillDraft: Draft<'skill'>;
  agentView: DraftView<'agent'>;
  teamView: DraftView<'team'>;
  flowView: DraftView<'flow'>;
  skillView: DraftView<'skill'>;
}
