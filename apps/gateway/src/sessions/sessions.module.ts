import { Module } from '@nestjs/common';
import { IndexReader } from '#store/lists/index-reader';
import { SessionDirectory } from '#store/sessions/session-directory';
import { SessionAccess } from './session-access.js';
import { SessionsController } from './sessions.controller.js';
import { SessionsService } from './sessions.service.js';

@Module({
  controllers: [SessionsController],
  providers: [SessionsService, SessionAccess, SessionDirectory, IndexReader],
})
export class SessionsModule {}
