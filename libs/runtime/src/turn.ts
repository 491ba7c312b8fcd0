import type { Briefing } from '#core/briefing';
import type { Agent, Catalog } from '#core/catalog';
import type { Window } from '#core/context/cut';
import type { AgentSession } from '#core/sessions';
import type { Lease } from './lease.js';

/** What the parts of an agent's turn work from. */
export interface Turn {
  lease: Lease<AgentSession>;
  catalog: Catalog;
  agent: Agent;
  briefing: Briefing;
  /** The agent's models in order of preference, and the one that is being tried. */
  models: string[];
  model: string;
  window: Window;
}
