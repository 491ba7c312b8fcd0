import { Module, type OnApplicationShutdown } from '@nestjs/common';
import type { Settings } from '#core/settings';
import { ModelClient } from '#models/model-client';
import type { Environment } from '#service/environment';
import { ENVIRONMENT, SETTINGS } from '#service/tokens';
import { LeasesModule } from './leases.module.js';
import { ModelCaller } from './model-caller.js';
import { ToolboxModule } from './toolbox.module.js';
import { TurnRunner } from './turn-runner.js';

@Module({
  imports: [LeasesModule, ToolboxModule],
  providers: [
    TurnRunner,
    ModelCaller,
    {
      provide: ModelClient,
      inject: [SETTINGS, ENVIRONMENT],
      useFactory: (settings: Settings, { variables }: Environment) => new ModelClient(settings, variables),
    },
  ],
  exports: [TurnRunner],
})
export class TurnModule implements OnApplicationShutdown {
  constructor(private readonly models: ModelClient) {}

  onApplicationShutdown(): Promise<void> {
    return this.models.close();
  }
}
