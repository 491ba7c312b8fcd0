import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import type { Tenant, TenantLimits } from '#core/api/admin';
import type { Page } from '#core/api/common';
import { TenantStore } from '#store/tenants/tenant-store';
import { Access, notFound } from '../http/access.js';
import { BodyOf, PageFields, QueryOf, readRequest } from '../http/requests.js';
import { TenantLimitsFields, TenantPath, withNulls } from './tenant-fields.js';

@Controller('v1/tenants')
export class TenantsController {
  constructor(private readonly tenants: TenantStore) {}

  /** Lists the tenants, newest first. */
  @Get()
  @Access('operator')
  list(@QueryOf(PageFields) query: PageFields): Promise<Page<Tenant>> {
    return this.tenants.list(query);
  }

  /** Reads a tenant's limits. */
  @Get(':id')
  @Access('operator')
  async get(@Param('id') id: string): Promise<Tenant> {
    const tenant = await this.tenants.get(id);
    if (!tenant) throw notFound('tenant', id);
    return tenant;
  }

  /** Sets the limits that are given, and leaves the others. Makes the tenant if it is new. */
  @Put(':id')
  @Access('operator')
  put(
    @Param() path: unknown,
    @BodyOf(TenantLimitsFields) limits: TenantLimitsFields,
    @Body() given?: TenantLimits,
  ): Promise<Tenant> {
    return this.tenants.put(readRequest(TenantPath, path).id, withNulls(limits, given));
  }

  /** Cancels the tenant's runs and deletes all its data, for good. */
  @Delete(':id')
  @Access('operator')
  @HttpCode(204)
  async delete(@Param('id') id: string): Promise<void> {
    if (!(await this.tenants.delete(id))) throw notFound('tenant', id);
  }
}
