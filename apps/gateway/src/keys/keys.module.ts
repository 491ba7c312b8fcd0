import { Module } from '@nestjs/common';
import { IndexReader } from '#store/lists/index-reader';
import { KeyStore } from '#store/tenants/key-store';
import { KeysController } from './keys.controller.js';
import { KeysService } from './keys.service.js';

@Module({ controllers: [KeysController], providers: [KeysService, KeyStore, IndexReader] })
export class KeysModule {}
