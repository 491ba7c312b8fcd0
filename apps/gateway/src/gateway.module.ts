import { Module } from '@nestjs/common';
import { HttpModule } from './http/http.module.js';
import { KeysModule } from './keys/keys.module.js';

@Module({
  // prettier-ignore
  imports: [
    HttpModule,
    KeysModule,
  ],
})
export class GatewayModule {}
