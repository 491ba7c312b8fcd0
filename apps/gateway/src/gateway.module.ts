import { Module } from '@nestjs/common';
import { CatalogModule } from './catalog/catalog.module.js';
import { CompletionsModule } from './completions/completions.module.js';
import { ConsoleModule } from './console/console.module.js';
import { HealthModule } from './health/health.module.js';
import { CorsModule } from './http/cors.module.js';
import { HttpModule } from './http/http.module.js';
import { KeysModule } from './keys/keys.module.js';
import { MemoryModule } from './memory/memory.module.js';
import { McpModule } from './mcp/mcp.module.js';
import { OpenApiModule } from './openapi/openapi.module.js';
import { RunListModule } from './run-list/run-list.module.js';
import { QueuesModule } from './queues/queues.module.js';
import { RunsModule } from './runs/runs.module.js';
import { SessionsModule } from './sessions/sessions.module.js';
import { TenantsModule } from './tenants/tenants.module.js';
import { UsageModule } from './usage/usage.module.js';

@Module({
  // prettier-ignore
  imports: [
    HttpModule,
    CatalogModule,
    ConsoleModule,
    HealthModule,
    KeysModule,
    QueuesModule,
    RunsModule,
    RunListModule,
    SessionsModule,
    MemoryModule,
    CompletionsModule,
    McpModule,
    TenantsModule,
    UsageModule,
    OpenApiModule,
    CorsModule,
  ],
})
export class GatewayModule {}
