import { Module } from '@nestjs/common';
import { RunsModule } from '../runs/runs.module.js';
import { Callables } from './callables.js';
import { UnattendedRuns } from './unattended-runs.js';

/** What the OpenAI and MCP endpoints share. */
@Module({ imports: [RunsModule], providers: [Callables, UnattendedRuns], exports: [Callables, UnattendedRuns] })
export class CallablesModule {}
