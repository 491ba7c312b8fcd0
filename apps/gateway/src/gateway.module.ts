import { Module } from '@nestjs/common';
import { HttpModule } from './http/http.module.js';

@Module({
  // prettier-ignore
  imports: [
    HttpModule,
  ],
})
export class GatewayModule {}
