import type { Budget, Integer, PageQuery, Usage } from './common.js';

/** `GET /v1/me`. */
export interface Me {
  tenant: string;
  user: string;
  roles: string[];
  operator: boolean;
}

export interface NewKey {
  tenant?: string;
  user: string;
  roles?: string[];
  /** Seconds. */
  expiresIn?: number;
}

export interface Key {
  id: string;
  tenant: string;
  user: string;
  roles: string[];
  createdAt: string;
  expiresAt: string | null;
}

/** The only time that the key itself is shown. */
export interface CreatedKey extends Key {
  key: string;
}

/** Null means no limit. */
export interface TenantLimits {
  paused?: boolean;
  maxBudget?: Budget | null;
  tokensPerDay?: Integer | null;
  models?: string[] | null;
}

export interface Tenant extends Required<TenantLimits> {
  id: string;
  openRuns: Integer;
  createdAt: string;
}

export interface UsageQuery extends PageQuery {
  by?: 'tenant' | 'user' | 'agent' | 'model';
  tenant?: string;
  /** UTC days, as YYYY-MM-DD. */
  from?: string;
  to?: string;
}

/** Has `tenant`, and the field that `by` names. */
export interface UsageRow extends Usage {
  day: string;
  tenant: string;
  user?: string;
  agent?: string;
  model?: string;
}

/** `GET /v1/queues`, for the operator. */
export interface QueueState {
  name: string;
  waiting: Integer;
  active: Integer;
  oldestWaitMs: Integer;
  workers: Integer;
}

/** `GET /v1/offerings`: the names in baton.json that the caller's tenant may put in a definition. */
export interface Offerings {
  models: string[];
  defaultModel: string | null;
  tools: { name: string; description: string }[];
  mcpServers: string[];
}
