import type { Audience, DefinitionKind, Documents } from '../documents.js';

/** A row of `GET /v1/{agents,teams,flows,skills}`. */
export interface DefinitionSummary {
  kind: DefinitionKind;
  name: string;
  displayName?: string;
  description: string;
  /** Whether the current release has it, and whether the draft differs from that. */
  published: boolean;
  changed: boolean;
}

/** What `PUT` takes. Only an admin may change `use`. */
export type Draft<K extends DefinitionKind = DefinitionKind> = Documents[K] & { use?: Audience };

/** What `GET` gives, and `PUT` takes back as it is. `name` is the identity. */
export type DraftView<K extends DefinitionKind = DefinitionKind> = Draft<K> & {
  name: string;
  /** Also the `ETag` header. */
  etag: string;
  published: boolean;
  changed: boolean;
  warnings?: string[];
};

export interface TargetRow {
  name: string;
  displayName: string;
  type: 'agent' | 'flow';
  description: string;
  enabled: boolean;
  published: boolean;
}

export interface Release {
  number: number;
  current: boolean;
  createdAt: string;
  by: string;
  changes: { kind: DefinitionKind; name: string; change: 'published' | 'unpublished' }[];
}
