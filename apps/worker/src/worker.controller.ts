import { Controller } from '@nestjs/common';
import { EventPattern, Payload } from '@nestjs/microservices';
import { TurnRunner } from '#runtime/turn-runner';
import type { JobPayload } from '#transport/queue-options';

@Controller()
export class WorkerController {
  constructor(private readonly turns: TurnRunner) {}

  @EventPattern('worker')
  takeTurn(@Payload() { session }: JobPayload): Promise<void> {
    return this.turns.run(session);
  }
}
