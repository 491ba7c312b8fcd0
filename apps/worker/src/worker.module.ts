import { Module } from '@nestjs/common';
import { TurnModule } from '#runtime/turn.module';
import { WorkerController } from './worker.controller.js';

/** The turns of workers, team members, forks and flow steps. */
@Module({ imports: [TurnModule], controllers: [WorkerController] })
export class WorkerModule {}
