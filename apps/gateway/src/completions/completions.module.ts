import { Module } from '@nestjs/common';
import { CallablesModule } from '../callables/callables.module.js';
import { CompletionsController } from './completions.controller.js';
import { CompletionsService } from './completions.service.js';

@Module({ imports: [CallablesModule], controllers: [CompletionsController], providers: [CompletionsService] })
export class CompletionsModule {}
