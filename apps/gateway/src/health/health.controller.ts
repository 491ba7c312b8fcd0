import { Controller, Get } from '@nestjs/common';
import { Store } from '#store/store';
import { Access } from '../http/access.js';

@Controller()
export class HealthController {
  constructor(private readonly store: Store) {}

  /** Whether the process is alive. */
  @Get('healthz')
  @Access('public')
  health(): { status: string } {
    return { status: 'ok' };
  }

  /** Whether Redis answers. */
  @Get('readyz')
  @Access('public')
  async readiness(): Promise<{ status: string }> {
    await this.store.query((redis) => redis.ping());
    return { status: 'ok' };
  }
}
