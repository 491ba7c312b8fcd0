import { Module } from '@nestjs/common';
import { CallCancels } from '#store/runs/call-cancels';
import { CallablesModule } from '../callables/callables.module.js';
import { RunsModule } from '../runs/runs.module.js';
import { McpController } from './mcp.controller.js';
import { ToolsService } from './tools.service.js';

@Module({
  imports: [CallablesModule, RunsModule],
  controllers: [McpController],
  providers: [CallCancels, ToolsService],
})
export class McpModule {}
