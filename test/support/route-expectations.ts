/**
 * Who may call a route. `anyone` needs a key, and gets only what is theirs. `owner` is about one user's run or session,
 * which is a 404 to all but that user and their admins.
 */
export type Audience = 'public' | 'anyone' | 'owner' | 'editor' | 'admin' | 'operator';

/** With a body, where a route would refuse an empty one before it looks at the caller. */
type Expectation = Audience | [Audience, body: object];

const forEachKind = (kind: string): Record<string, Expectation> => ({
  // The drafts are the default. catalog.test.ts has what other users get with ?mode=release.
  [`GET /v1/${kind}`]: 'editor',
  [`GET /v1/${kind}/{name}`]: 'editor',
  [`PUT /v1/${kind}/{name}`]: ['editor', { description: 'overwritten' }],
  [`DELETE /v1/${kind}/{name}`]: 'editor',
  [`POST /v1/${kind}/{name}/publish`]: 'editor',
  [`POST /v1/${kind}/{name}/unpublish`]: 'editor',
  [`GET /v1/${kind}/{name}/permissions`]: 'editor',
  [`PUT /v1/${kind}/{name}/permissions`]: ['admin', { use: [] }],
});

/** Every route of the API description. access-walk.test.ts fails on one that is missing here. */
export const ROUTE_EXPECTATIONS: Record<string, Expectation> = {
  'GET /healthz': 'public',
  'GET /readyz': 'public',
  'GET /openapi.json': 'public',

  'GET /v1/me': 'anyone',
  'GET /v1/requests': 'anyone',
  'GET /v1/runs': 'anyone',
  'POST /v1/runs': ['anyone', { agent: 'nobody', input: 'hello' }],
  'GET /v1/runs/{id}': 'owner',
  'GET /v1/runs/{id}/tree': 'owner',
  'GET /v1/runs/{id}/events': 'owner',
  'POST /v1/runs/{id}/cancel': 'owner',
  'POST /v1/runs/{id}/requests/{requestId}': ['owner', { answer: 'yes' }],

  'GET /v1/models': 'anyone',
  'GET /v1/models/{name}': 'anyone',
  'POST /v1/chat/completions': 'anyone',
  'POST /mcp': 'anyone',
  'GET /mcp': 'anyone',
  'DELETE /mcp': 'anyone',

  'GET /v1/sessions': 'anyone',
  'GET /v1/sessions/{id}': 'owner',
  'DELETE /v1/sessions/{id}': 'owner',
  'GET /v1/sessions/{id}/messages': 'owner',
  'GET /v1/sessions/{id}/mail': 'owner',
  'DELETE /v1/sessions/{id}/mail/{mailId}': 'owner',
  'POST /v1/sessions/{id}/cancel': 'owner',

  'GET /v1/teams/{name}/memory': 'anyone',
  'GET /v1/teams/{name}/memory/{key}': 'anyone',
  'PUT /v1/teams/{name}/memory/{key}': ['anyone', { value: 'overwritten' }],
  'DELETE /v1/teams/{name}/memory/{key}': 'anyone',

  ...forEachKind('agents'),
  ...forEachKind('teams'),
  ...forEachKind('flows'),
  ...forEachKind('skills'),
  'GET /v1/agents/{name}/targets': 'editor',
  'PATCH /v1/agents/{name}/targets': ['editor', { enabled: true }],
  'GET /v1/releases': 'editor',
  'GET /v1/releases/{number}': 'editor',
  'POST /v1/releases/{number}/rollback': 'editor',
  'GET /v1/offerings': 'editor',
  'GET /v1/workspace': 'editor',
  'POST /v1/workspace/apply': ['editor', { changes: [] }],
  'PUT /v1/workspace/uploads/{id}/{part}': ['editor', { data: '' }],

  'GET /v1/keys': 'admin',
  'POST /v1/keys': ['admin', { user: 'someone' }],
  'DELETE /v1/keys/{id}': 'admin',
  'GET /v1/usage': 'admin',

  'GET /v1/tenants': 'operator',
  'GET /v1/tenants/{id}': 'operator',
  'PUT /v1/tenants/{id}': ['operator', { paused: true }],
  'DELETE /v1/tenants/{id}': 'operator',
  'GET /v1/queues': 'operator',
  'POST /v1/queues/link': 'operator',
  'GET /metrics': 'operator',
};
