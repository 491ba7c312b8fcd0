export interface ModelSettings {
  /** The provider's name for the model. Defaults to the entry's name. */
  model?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  contextWindow?: number;
  /** How long a stream may be silent before it counts as dropped. */
  idleSeconds?: number;
  /** Further fields of every request, such as `temperature`. */
  body?: Record<string, unknown>;
  headers?: Record<string, string>;
  query?: Record<string, string>;
}

export interface McpServerSettings {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
  tenants: string[];
}

export interface ToolModuleSettings {
  /** Absolute. */
  path: string;
  tenants: string[];
}

/** baton.json with its defaults applied. `${VAR}` is still in place: whoever uses a value expands it. */
export interface Settings {
  /** The folder that relative paths start from. */
  directory: string;
  models: Record<string, ModelSettings>;
  mcpServers: Record<string, McpServerSettings>;
  toolModules: ToolModuleSettings[];
  askSeconds: number;
  modelRetrySeconds: number;
  toolSeconds: number;
  requestHours: number;
  runRetentionHours: number;
  sessionRetentionHours: number | null;
  corsOrigins: string[];
}

export const DEFAULT_SETTINGS: Omit<Settings, 'directory'> = {
  models: {},
  mcpServers: {},
  toolModules: [],
  askSeconds: 60,
  modelRetrySeconds: 120,
  toolSeconds: 300,
  requestHours: 24,
  runRetentionHours: 168,
  sessionRetentionHours: null,
  corsOrigins: [],
};
