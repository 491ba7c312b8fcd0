import { Module, type OnApplicationShutdown } from '@nestjs/common';
import type { Settings } from '#core/settings';
import type { Environment } from '#service/environment';
import { ENVIRONMENT, SETTINGS } from '#service/tokens';
import { Toolbox } from '#tools/toolbox';

@Module({
  providers: [
    {
      provide: Toolbox,
      inject: [SETTINGS, ENVIRONMENT],
      useFactory: (settings: Settings, { variables }: Environment) => Toolbox.open(settings, variables),
    },
  ],
  exports: [Toolbox],
})
export class ToolboxModule implements OnApplicationShutdown {
  constructor(private readonly toolbox: Toolbox) {}

  onApplicationShutdown(): Promise<void> {
    return this.toolbox.close();
  }
}
