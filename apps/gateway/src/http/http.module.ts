import { Global, Module } from '@nestjs/common';
import { CallerStore } from '#store/tenants/caller-store';
import { Authenticator } from './authenticator.js';

@Global()
@Module({ providers: [Authenticator, CallerStore], exports: [Authenticator, CallerStore] })
export class HttpModule {}
