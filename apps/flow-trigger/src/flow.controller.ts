import { Controller } from '@nestjs/common';
import { EventPattern, Payload } from '@nestjs/microservices';
import type { JobPayload } from '#transport/queue-options';
import { FlowDriver } from './flow-driver.js';

@Controller()
export class FlowController {
  constructor(private readonly driver: FlowDriver) {}

  @EventPattern('flow')
  advance(@Payload() { session }: JobPayload): Promise<void> {
    return this.driver.advance(session);
  }
}
