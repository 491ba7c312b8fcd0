import { Module } from '@nestjs/common';
import { IndexReader } from '#store/lists/index-reader';
import { TenantStore } from '#store/tenants/tenant-store';
import { TenantsController } from './tenants.controller.js';

@Module({ controllers: [TenantsController], providers: [TenantStore, IndexReader] })
export class TenantsModule {}
