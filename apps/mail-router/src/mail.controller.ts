import { Controller } from '@nestjs/common';
import { EventPattern, Payload } from '@nestjs/microservices';
import type { JobPayload } from '#transport/queue-options';
import { MailRouter } from './mail-router.js';

@Controller()
export class MailController {
  constructor(private readonly router: MailRouter) {}

  @EventPattern('mail')
  routeMail(@Payload() { session }: JobPayload): Promise<void> {
    return this.router.route(session);
  }

  @EventPattern('mail-ask')
  routeAsks(@Payload() { session }: JobPayload): Promise<void> {
    return this.router.route(session);
  }
}
