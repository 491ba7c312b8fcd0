import { Controller, Get } from '@nestjs/common';
import type { UsageRow } from '#core/api/admin';
import type { Page } from '#core/api/common';
import { UsageStore } from '#store/tenants/usage-store';
import { Access, Caller, type Principal, tenantToList } from '../http/access.js';
import { QueryOf } from '../http/requests.js';
import { UsageFilter } from './usage-fields.js';

@Controller('v1/usage')
export class UsageController {
  constructor(private readonly usage: UsageStore) {}

  /** Sums turns and tokens by day, latest first. */
  @Get()
  @Access('admin')
  list(@Caller() caller: Principal, @QueryOf(UsageFilter) query: UsageFilter): Promise<Page<UsageRow>> {
    return this.usage.list({ ...query, tenant: tenantToList(caller, query.tenant) });
  }
}
