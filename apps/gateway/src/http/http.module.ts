import { Global, Module } from '@nestjs/common';
import { CallerStore } from '#store/tenants/caller-store';
import { Authenticator } from './authenticator.js';
import { CallerCatalog } from './caller-catalog.js';

@Global()
@Module({
  providers: [Authenticator, CallerCatalog, CallerStore],
  exports: [Authenticator, CallerCatalog, CallerStore],
})
export class HttpModule {}
