import { Module } from '@nestjs/common';
import { TurnModule } from '#runtime/turn.module';
import { DueStore } from '#store/due-store';
import { CoordinatorController } from './coordinator.controller.js';
import { Rescuer } from './rescuer.js';

/** The turns of conversations, and all that happens when its time has come. */
@Module({ imports: [TurnModule], controllers: [CoordinatorController], providers: [Rescuer, DueStore] })
export class CoordinatorModule {}
