import { Module } from '@nestjs/common';
import { CatalogModule } from './catalog/catalog.module.js';
import { ConsoleModule } from './console/console.module.js';
import { HealthModule } from './health/health.module.js';
import { HttpModule } from './http/http.module.js';
import { KeysModule } from './keys/keys.module.js';
import { RunsModule } from './runs/runs.module.js';

@Module({
  // prettier-ignore
  imports: [
    HttpModule,
    CatalogModule,
    ConsoleModule,
    HealthModule,
    KeysModule,
    RunsModule,
  ],
})
export class GatewayModule {}
