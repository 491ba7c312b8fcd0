import { Module } from '@nestjs/common';
import { IndexReader } from '#store/lists/index-reader';
import { RunListStore } from '#store/runs/run-list-store';
import { RunsController } from './run-list.controller.js';
import { RunListService } from './run-list.service.js';

@Module({ controllers: [RunsController], providers: [RunListService, RunListStore, IndexReader] })
export class RunListModule {}
