import { Module } from '@nestjs/common';
import { MemoryStore } from '#store/sessions/memory-store';
import { MemoryController } from './memory.controller.js';
import { MemoryService } from './memory.service.js';

@Module({ controllers: [MemoryController], providers: [MemoryService, MemoryStore] })
export class MemoryModule {}
