import { Controller, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import type { Page } from '#core/api/common';
import type { Mail, Session, SessionMessage } from '#core/api/sessions';
import { Access, Caller, type Principal } from '../http/access.js';
import { PageFields, QueryOf } from '../http/requests.js';
import { MailFilter, SessionFilter } from './session-fields.js';
import { SessionsService } from './sessions.service.js';

@Controller('v1/sessions')
export class SessionsController {
  constructor(private readonly sessions: SessionsService) {}

  /** Lists a user's conversations, team members and persistent workers, newest first. */
  @Get()
  @Access('user')
  list(@Caller() caller: Principal, @QueryOf(SessionFilter) query: SessionFilter): Promise<Page<Session>> {
    return this.sessions.list(caller, query);
  }

  /** Reads a session. */
  @Get(':id')
  @Access('user')
  get(@Caller() caller: Principal, @Param('id') id: string): Promise<Session> {
    return this.sessions.get(caller, id);
  }

  /** Lists the whole transcript, oldest first. */
  @Get(':id/messages')
  @Access('user')
  messages(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @QueryOf(PageFields) query: PageFields,
  ): Promise<Page<SessionMessage>> {
    return this.sessions.messages(caller, id, query);
  }

  /** Lists the mail that waits, and the latest 1,000 that were read or withdrawn, in order of arrival. */
  @Get(':id/mail')
  @Access('user')
  mail(
    @Caller() caller: Principal,
    @Param('id') id: string,
    @QueryOf(MailFilter) query: MailFilter,
  ): Promise<Page<Mail>> {
    return this.sessions.mail(caller, id, query);
  }

  /** Takes back a mail that has not been read. Its sender gets a Result that says `cancelled`. */
  @Delete(':id/mail/:mailId')
  @Access('user')
  @HttpCode(204)
  withdraw(@Caller() caller: Principal, @Param('id') id: string, @Param('mailId') mail: string): Promise<void> {
    return this.sessions.withdraw(caller, id, mail);
  }

  /** Cancels every run that was sent to the session or has work in it. The session stays usable. */
  @Post(':id/cancel')
  @Access('user')
  @HttpCode(200)
  cancel(@Caller() caller: Principal, @Param('id') id: string): Promise<Session> {
    return this.sessions.cancel(caller, id);
  }

  /** Deletes the session, and cancels the runs that were sent to it. Agents whose mail it had get `recipient_gone`. */
  @Delete(':id')
  @Access('user')
  @HttpCode(204)
  delete(@Caller() caller: Principal, @Param('id') id: string): Promise<void> {
    return this.sessions.delete(caller, id);
  }
}
