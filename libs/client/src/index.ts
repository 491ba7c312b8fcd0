// What users get from `baton-agents/client`.
export { BatonError } from '#core/errors';
export { BatonClient } from './client.js';

export type * from '#core/api/admin';
export type * from '#core/api/catalog';
export type * from '#core/api/common';
export type * from '#core/api/events';
export type * from '#core/api/runs';
export type * from '#core/api/sessions';
export type * from '#core/documents';
export type { Definitions, EditOptions } from './catalog.js';
export type { CallOptions, ClientOptions, RequestOptions } from './connection.js';
export type { EventOptions } from './events.js';
export type { Listing } from './listing.js';
export type { GetRunOptions, StartOptions } from './runs.js';
