import { Module } from '@nestjs/common';
import { UsageStore } from '#store/tenants/usage-store';
import { UsageController } from './usage.controller.js';

@Module({ controllers: [UsageController], providers: [UsageStore] })
export class UsageModule {}
