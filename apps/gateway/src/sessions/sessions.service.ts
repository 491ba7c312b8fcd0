import { Injectable } from '@nestjs/common';
import type { Page, PageQuery } from '#core/api/common';
import type { Mail, MailQuery, Session, SessionMessage, SessionQuery } from '#core/api/sessions';
import { sameName } from '#core/names';
import { SessionDirectory } from '#store/sessions/session-directory';
import type { FoundSession } from '#store/sessions/session-view';
import { notFound, oversees, type Principal, requireAccess } from '../http/access.js';
import { SessionAccess } from './session-access.js';

function fits(session: Session, query: SessionQuery): boolean {
  const isEqual = (field: 'kind' | 'mode' | 'space'): boolean => !query[field] || query[field] === session[field];
  const isNamed = (field: 'agent' | 'team'): boolean => !query[field] || sameName(query[field], session[field] ?? '');
  return isEqual('kind') && isEqual('mode') && isEqual('space') && isNamed('agent') && isNamed('team');
}

/** A shared member may be working for a run that is not the caller's to know of. */
function viewFor(caller: Principal, { session, runUser }: FoundSession): Session {
  return oversees(caller, { tenant: session.tenant, user: runUser }) ? session : { ...session, run: undefined };
}

/** Of a shared member's runs and mail, anyone but an admin reaches only their own. */
function confinedTo(caller: Principal, session: Session): string | undefined {
  return oversees(caller, session) ? undefined : caller.user;
}

@Injectable()
export class SessionsService {
  constructor(
    private readonly sessions: SessionDirectory,
    private readonly access: SessionAccess,
  ) {}

  async list(caller: Principal, query: SessionQuery): Promise<Page<Session>> {
    const { tenant = caller.tenant, user = caller.user } = query;
    if (!oversees(caller, { tenant, user })) return { items: [] };
    const maySee = await this.access.judgeFor(caller);
    const page = await this.sessions.list(
      { tenant, user },
      query,
      (found) => fits(found.session, query) && maySee(found),
    );
    return { ...page, items: page.items.map((found) => viewFor(caller, found)) };
  }

  async get(caller: Principal, id: string): Promise<Session> {
    const found = await this.sessions.get(id);
    const maySee = found && (oversees(caller, found.session) || (await this.access.judgeFor(caller))(found));
    if (!found || !maySee) throw notFound('session', id);
    return viewFor(caller, found);
  }

  async messages(caller: Principal, id: string, query: PageQuery): Promise<Page<SessionMessage>> {
    await this.get(caller, id);
    return this.sessions.messages(id, query);
  }

  async mail(caller: Principal, id: string, query: MailQuery): Promise<Page<Mail>> {
    return this.sessions.mail(id, query, confinedTo(caller, await this.get(caller, id)));
  }

  async withdraw(caller: Principal, id: string, mail: string): Promise<void> {
    const user = confinedTo(caller, await this.get(caller, id));
    const wasWaiting = await this.sessions.withdraw(id, mail, `The mail was withdrawn by ${caller.user}.`, user);
    if (!wasWaiting) throw notFound('waiting mail', mail);
  }

  async cancel(caller: Principal, id: string): Promise<Session> {
    const user = confinedTo(caller, await this.get(caller, id));
    await this.sessions.cancel(id, `The session's runs were cancelled by ${caller.user}.`, user);
    return this.get(caller, id);
  }

  async delete(caller: Principal, id: string): Promise<void> {
    const { user } = await this.get(caller, id);
    if (user === null) requireAccess(caller, 'admin', "Deleting a shared team's member");
    await this.sessions.delete(id, `The session was deleted by ${caller.user}.`);
  }
}
