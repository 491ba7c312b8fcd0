import { Controller, Get, HttpCode, Post } from '@nestjs/common';
import type { QueueState } from '#core/api/admin';
import type { Page } from '#core/api/common';
import { Access } from '../http/access.js';
import { pageOf } from '../http/paging.js';
import { PageFields, QueryOf } from '../http/requests.js';
import { DashboardDoor } from './dashboard-door.js';
import { QueuesService } from './queues.service.js';

@Controller('v1/queues')
export class QueuesController {
  constructor(
    private readonly queues: QueuesService,
    private readonly door: DashboardDoor,
  ) {}

  /** Lists the queues, with what waits in each and how many processes serve it. */
  @Get()
  @Access('operator')
  async list(@QueryOf(PageFields) query: PageFields): Promise<Page<QueueState>> {
    return pageOf(await this.queues.states(), query);
  }

  /** Gives a path that, for one minute, signs a browser in to the queue dashboard. */
  @Post('link')
  @Access('operator')
  @HttpCode(200)
  link(): { url: string } {
    return { url: this.door.link() };
  }
}
