import type { Audience, DefinitionKind, Documents } from '../documents.js';
import type { Integer } from './common.js';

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
  number: Integer;
  current: boolean;
  createdAt: string;
  by: string;
  changes: { kind: DefinitionKind; name: string; change: 'published' | 'unpublished' }[];
}

/** What a workspace's files hold for one definition. `digest` is null once they are deleted. */
export interface FileVersion {
  digest: string | null;
  use: string[];
}

/** How one definition stands on the server. Digests are null where there is no such version. */
export interface WorkspaceRow {
  kind: DefinitionKind;
  name: string;
  draft: string | null;
  published: string | null;
  use: string[];
  /** What the files held at the last apply. */
  applied?: FileVersion;
  /** The draft itself, with `?documents=true`. */
  document?: Documents[DefinitionKind];
}

/** `GET /v1/workspace`: the whole catalog at one moment. */
export interface WorkspaceState {
  /** Tells this catalog from any other, also from that of an earlier tenant of the same name. */
  id: string;
  definitions: WorkspaceRow[];
}

export interface WorkspaceChange {
  kind: DefinitionKind;
  name: string;
  /** The draft's digest and the permission on which this change was planned. */
  expect: FileVersion;
  /** What the files hold now, if they have changed. */
  applied?: FileVersion;
  /** A new draft, or `remove` to delete it. */
  document?: Documents[DefinitionKind];
  remove?: boolean;
  use?: string[];
  /** Makes the release follow the draft: publishes it, or unpublishes what has none. */
  publish?: boolean;
}

/** `POST /v1/workspace/apply` takes `changes`, or names an upload whose parts make up the JSON of `{changes}`. */
export interface ApplyRequest {
  changes?: WorkspaceChange[];
  upload?: { id: string; parts: number };
}

export interface ApplyReply {
  /** The number of the release that was made, if one was. */
  release?: Integer;
}

export const UPLOAD_LIMITS = { partBytes: 2 * 1024 * 1024, parts: 32 } as const;
