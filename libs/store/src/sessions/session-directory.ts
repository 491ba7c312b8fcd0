import { Injectable } from '@nestjs/common';
import type { Page, PageQuery } from '#core/api/common';
import type { Mail, MailQuery, SessionMessage } from '#core/api/sessions';
import { offsetOf } from '#core/cursors';
import { DEFAULT_PAGE_SIZE } from '#core/limits';
import { type Entry, toMessages } from '#core/transcript';
import { escapeName, isId, shardOfId, tenantKeys } from '../keys.js';
import { IndexReader } from '../lists/index-reader.js';
import { PAGE_BYTES } from '../lists/slices.js';
import { isoTime } from '../runs/run-view.js';
import { Store } from '../store.js';
import { cancelled } from './records.js';
import { type FoundSession, type StoredSession, toFoundSession } from './session-view.js';

type StoredMail = Omit<Mail, 'sentAt'> & { sentAt: number };

/** Listed sessions, for clients. Where a method takes `user`, it touches only what that user's runs have sent. */
@Injectable()
export class SessionDirectory {
  constructor(
    private readonly store: Store,
    private readonly indexes: IndexReader,
  ) {}

  /** The id may come from outside. */
  async get(id: string): Promise<FoundSession | null> {
    return isId('s', id) ? ((await this.load(shardOfId(id), [id]))[0] ?? null) : null;
  }

  /** The user's sessions and those of shared teams, newest first, where `keep` passes them. */
  list(
    { tenant, user }: { tenant: string; user: string },
    query: PageQuery,
    keep: (found: FoundSession) => boolean,
  ): Promise<Page<FoundSession>> {
    const { shard, head } = tenantKeys(tenant);
    const keys = [`${head}:sessions:user:${escapeName(user)}`, `${head}:sessions:shared`];
    return this.indexes.page([{ shard, keys }], query, async (ids) =>
      (await this.load(shard, ids)).map((found) => (found && keep(found) ? found : null)),
    );
  }

  async messages(id: string, { cursor, limit = DEFAULT_PAGE_SIZE }: PageQuery): Promise<Page<SessionMessage>> {
    const start = offsetOf(cursor);
    const { entries, lead, more } = await this.script<{ entries: Entry[]; lead: number; more: boolean }>(
      'lists/read-transcript',
      id,
      { start, count: limit, bytes: PAGE_BYTES },
    );
    const items = toMessages(entries)
      .slice(lead)
      .map((message, index) => ({ index: start + index, ...message }) as SessionMessage);
    return { items, ...(more && { next: String(start + items.length) }) };
  }

  async mail(id: string, { cursor, limit = DEFAULT_PAGE_SIZE, status }: MailQuery, user?: string): Promise<Page<Mail>> {
    const args = { after: offsetOf(cursor), count: limit, bytes: PAGE_BYTES, status };
    const { mails, reached } = await this.script<{ mails: StoredMail[]; reached: number | null }>(
      'lists/read-mail',
      id,
      args,
      user,
    );
    const items = mails.map((mail) => ({ ...mail, sentAt: isoTime(mail.sentAt) }));
    return { items, ...(reached !== null && { next: String(reached) }) };
  }

  /** False if no such mail waits there. Its id may come from outside. */
  async withdraw(id: string, mail: string, why: string, user?: string): Promise<boolean> {
    return isId('w', mail) && this.script('withdraw-mail', id, { mail, outcome: cancelled(why) }, user);
  }

  async cancel(id: string, why: string, user?: string): Promise<void> {
    await this.script('cancel-session', id, { outcome: cancelled(why) }, user);
  }

  async delete(id: string, why: string): Promise<void> {
    await this.script('cancel-session', id, { outcome: cancelled(why), remove: true });
  }

  private async load(shard: number, ids: string[]): Promise<(FoundSession | null)[]> {
    const stored = await this.store.script<(StoredSession | null)[]>('lists/read-sessions', shard, { ids });
    return stored.map((session) => session && toFoundSession(session));
  }

  private script<T>(name: string, session: string, args: object, user?: string): Promise<T> {
    return this.store.script(name, shardOfId(session), { session, ...args, user: user && escapeName(user) });
  }
}
