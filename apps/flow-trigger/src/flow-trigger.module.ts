import { Module } from '@nestjs/common';
import { LeasesModule } from '#runtime/leases.module';
import { FlowController } from './flow.controller.js';
import { FlowDriver } from './flow-driver.js';

@Module({ imports: [LeasesModule], controllers: [FlowController], providers: [FlowDriver] })
export class FlowTriggerModule {}
