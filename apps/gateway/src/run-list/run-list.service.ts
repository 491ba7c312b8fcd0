import { Injectable } from '@nestjs/common';
import { hasRole } from '#core/access';
import type { Page, PageQuery } from '#core/api/common';
import type { Run, RunQuery, UserRequest } from '#core/api/runs';
import { RunListStore } from '#store/runs/run-list-store';
import { oversees, type Principal } from '../http/access.js';

@Injectable()
export class RunListService {
  constructor(private readonly lists: RunListStore) {}

  /** Filters narrow what the caller may see, and never widen it. */
  async runs(caller: Principal, query: RunQuery): Promise<Page<Run>> {
    if (caller.operator) return this.lists.list(query);
    const { tenant = caller.tenant, user = hasRole(caller, 'admin') ? undefined : caller.user } = query;
    return oversees(caller, { tenant, user }) ? this.lists.list({ ...query, tenant, user }) : { items: [] };
  }

  requests(caller: Principal, query: PageQuery): Promise<Page<UserRequest>> {
    return this.lists.requests(caller, query);
  }
}
