import { Module } from '@nestjs/common';
import { Destinations } from './destinations.js';
import { EventTexts } from './event-texts.js';
import { RunFeed } from './run-feed.js';
import { RunStarter } from './run-starter.js';
import { RunWaiter } from './run-waiter.js';
import { RunsController } from './runs.controller.js';
import { RunsService } from './runs.service.js';

@Module({
  controllers: [RunsController],
  providers: [Destinations, EventTexts, RunFeed, RunStarter, RunWaiter, RunsService],
  exports: [RunFeed, RunStarter, RunsService],
})
export class RunsModule {}
