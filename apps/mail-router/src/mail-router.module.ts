import { Module } from '@nestjs/common';
import { LeasesModule } from '#runtime/leases.module';
import { MailController } from './mail.controller.js';
import { MailRouter } from './mail-router.js';

@Module({ imports: [LeasesModule], controllers: [MailController], providers: [MailRouter] })
export class MailRouterModule {}
