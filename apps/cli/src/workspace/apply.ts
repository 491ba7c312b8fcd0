import { randomUUID } from 'node:crypto';
import { refuseErrors, warningsIn } from '#catalog/findings';
import { type ApplyOptions, planApply } from '#catalog/sync/plan-apply';
import { type Note, refuseConflicts } from '#catalog/sync/sides';
import { loadWorkspace } from '#catalog/workspace/load';
import type { BatonClient } from '#client/index';
import { type ApplyReply, UPLOAD_LIMITS, type WorkspaceChange, type WorkspaceState } from '#core/api/catalog';
import { BatonError } from '#core/errors';
import { recall, remember } from './memory.js';

export interface Applied extends ApplyReply {
  /** How many definitions the files hold. */
  total: number;
  /** Only those that changed a draft, a permission or the release. */
  changes: WorkspaceChange[];
  kept: Note[];
  warnings: string[];
}

const ATTEMPTS = 5;

/**
 * Sends what changed in the files, all or nothing. Throws a `BatonError` that lists every error or conflict.
 * With `leaveNoTrace`, it writes nothing into the folder.
 */
export async function apply(
  directory: string,
  options: ApplyOptions & { leaveNoTrace?: boolean },
  client: BatonClient,
): Promise<Applied> {
  const { tools, mcpServers } = await client.offerings();
  const workspace = loadWorkspace(directory, { tools: tools.map(({ name }) => name), mcpServers });
  refuseErrors('invalid_workspace', workspace.findings);

  for (let attempt = 1; ; attempt++) {
    const { id, definitions: server } = await client.request<WorkspaceState>('GET', '/v1/workspace');
    const remembered = options.leaveNoTrace ? undefined : recall(directory, id);
    const plan = planApply({ files: workspace.definitions, server, remembered }, options);
    if (!workspace.hasLayout && plan.changes.length > 0 && !options.force) {
      const why = `${directory} has no agents/, teams/, flows/ or skills/, so applying it would delete what was applied`;
      throw new BatonError('not_a_workspace', `${why}. If you mean that, add --force.`);
    }
    refuseConflicts(
      plan.conflicts,
      "Nothing was applied. `baton export` into another folder shows the server's side; --force overwrites it.",
    );

    let reply: ApplyReply;
    try {
      reply = plan.changes.length > 0 ? await send(plan.changes, client) : {};
    } catch (error) {
      if (error instanceof BatonError && error.code === 'catalog_changed' && attempt < ATTEMPTS) continue;
      throw error;
    }
    return {
      ...reply,
      total: workspace.definitions.size,
      changes: plan.changes.filter(({ document, remove, use, publish }) => document ?? remove ?? use ?? publish),
      kept: plan.kept,
      warnings: [
        ...warningsIn(workspace.findings),
        ...(options.leaveNoTrace ? [] : remember(directory, id, plan.remember)),
      ],
    };
  }
}

async function send(changes: WorkspaceChange[], client: BatonClient): Promise<ApplyReply> {
  const bytes = Buffer.from(JSON.stringify({ changes }));
  const body = bytes.length <= UPLOAD_LIMITS.partBytes ? { changes } : { upload: await upload(bytes, client) };
  return client.request<ApplyReply>('POST', '/v1/workspace/apply', { body });
}

async function upload(bytes: Buffer, client: BatonClient): Promise<{ id: string; parts: number }> {
  const { partBytes, parts: most } = UPLOAD_LIMITS;
  const parts = Math.ceil(bytes.length / partBytes);
  if (parts > most) {
    const limit = `${(most * partBytes) / 2 ** 20} MiB`;
    throw new BatonError(
      'too_large',
      `The changes have ${bytes.length} bytes, over the limit of ${limit} for one apply.`,
    );
  }
  const id = randomUUID();
  for (let part = 0; part < parts; part++) {
    const data = bytes.toString('base64', part * partBytes, (part + 1) * partBytes);
    await client.request('PUT', `/v1/workspace/uploads/${id}/${part}`, { body: { data }, repeatable: true });
  }
  return { id, parts };
}
