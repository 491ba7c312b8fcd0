import { Injectable } from '@nestjs/common';
import { applyChanges, draftsIn, workspaceRows } from '#catalog/edits/apply';
import { type Upload, WorkspaceApply } from '#catalog/fields/requests';
import { type ApplyReply, UPLOAD_LIMITS, type WorkspaceChange, type WorkspaceState } from '#core/api/catalog';
import { BatonError, messageOf } from '#core/errors';
import { CatalogStore } from '#store/catalog/catalog-store';
import type { Principal } from '../http/access.js';
import { readRequest } from '../http/requests.js';
import { CatalogEditor } from './catalog-editor.js';
import type { UploadPath } from './requests.js';

/** Room for one whole upload beside the remains of one that was abandoned. */
const MOST_WAITING_PARTS = 2 * UPLOAD_LIMITS.parts;

/** The server's side of `baton apply` and `baton export`. */
@Injectable()
export class WorkspaceService {
  constructor(
    private readonly catalogs: CatalogStore,
    private readonly editor: CatalogEditor,
  ) {}

  async state({ tenant }: Principal, withDocuments: boolean): Promise<WorkspaceState> {
    // In this order, an apply that comes in between looks like an edit on the server, which no one overwrites.
    const applied = await this.catalogs.applied(tenant);
    const state = await this.catalogs.state(tenant);
    return { id: `${tenant}/${state.born}`, definitions: workspaceRows(state, applied, withDocuments) };
  }

  async apply(caller: Principal, { changes: inline, upload }: WorkspaceApply): Promise<ApplyReply> {
    if (!inline === !upload) throw new BatonError('invalid_request', 'The body needs either "changes" or "upload".');
    const changes = inline ?? (await this.uploadedChanges(caller, upload!));
    const drafts = draftsIn(changes);
    const { edit } = await this.editor.change(caller.tenant, (state) =>
      applyChanges(state, caller, new Date(), changes, drafts),
    );
    return { release: edit.release?.number };
  }

  async upload({ tenant, head }: Principal, { id, part }: UploadPath, data: string): Promise<void> {
    if (Buffer.byteLength(data, 'base64') > UPLOAD_LIMITS.partBytes) {
      throw new BatonError('too_large', 'A part may have at most 2 MiB.', 413);
    }
    if (!(await this.catalogs.stage({ tenant, born: head.born }, `${id}/${part}`, data, MOST_WAITING_PARTS))) {
      throw new BatonError('too_many_uploads', 'Other uploads are in the way. They expire within 10 minutes.', 429);
    }
  }

  private async uploadedChanges({ tenant }: Principal, { id, parts }: Upload): Promise<WorkspaceChange[]> {
    const fields = Array.from({ length: parts }, (_, part) => `${id}/${part}`);
    const staged = await this.catalogs.takeStaged(tenant, fields);
    if (staged.includes(null)) {
      throw new BatonError('invalid_request', `upload: part ${staged.indexOf(null)} is missing. Send them all again.`);
    }
    let json: unknown;
    try {
      json = JSON.parse(Buffer.concat(staged.map((data) => Buffer.from(data!, 'base64'))).toString());
    } catch (error) {
      throw new BatonError('invalid_request', `upload: is not valid JSON: ${messageOf(error)}`);
    }
    return readRequest(WorkspaceApply, json).changes ?? [];
  }
}
