import type { PageQuery } from '#core/api/common';
import type {
  Mail,
  MailQuery,
  MemoryEntry,
  Session,
  SessionMessage,
  SessionQuery,
  SpaceQuery,
} from '#core/api/sessions';
import { type CallOptions, type Connection, route } from './connection.js';
import { Listing } from './listing.js';

export class Sessions {
  constructor(private readonly connection: Connection) {}

  list(query?: SessionQuery, options?: CallOptions): Listing<Session> {
    return new Listing(this.connection, '/v1/sessions', query, options);
  }

  get(id: string, options?: CallOptions): Promise<Session> {
    return this.connection.request('GET', route`/v1/sessions/${id}`, options);
  }

  messages(id: string, query?: PageQuery, options?: CallOptions): Listing<SessionMessage> {
    return new Listing(this.connection, route`/v1/sessions/${id}/messages`, query, options);
  }

  mail(id: string, query?: MailQuery, options?: CallOptions): Listing<Mail> {
    return new Listing(this.connection, route`/v1/sessions/${id}/mail`, query, options);
  }

  /** Takes back a queued mail that has not been read. */
  async withdrawMail(id: string, mailId: string): Promise<void> {
    await this.connection.request('DELETE', route`/v1/sessions/${id}/mail/${mailId}`);
  }

  /** Cancels all of the session's runs. The session stays usable. */
  async cancel(id: string): Promise<void> {
    await this.connection.request('POST', route`/v1/sessions/${id}/cancel`);
  }

  async delete(id: string): Promise<void> {
    await this.connection.request('DELETE', route`/v1/sessions/${id}`);
  }
}

/** Teams' shared memory. */
export class Memory {
  constructor(private readonly connection: Connection) {}

  list(team: string, query?: SpaceQuery & PageQuery, options?: CallOptions): Listing<MemoryEntry> {
    return new Listing(this.connection, route`/v1/teams/${team}/memory`, query, options);
  }

  read(team: string, key: string, query?: SpaceQuery, options?: CallOptions): Promise<MemoryEntry> {
    return this.connection.request('GET', route`/v1/teams/${team}/memory/${key}`, { ...options, query });
  }

  async write(team: string, key: string, value: string, query?: SpaceQuery): Promise<void> {
    await this.connection.request('PUT', route`/v1/teams/${team}/memory/${key}`, { body: { value }, query });
  }

  async delete(team: string, key: string, query?: SpaceQuery): Promise<void> {
    await this.connection.request('DELETE', route`/v1/teams/${team}/memory/${key}`, { query });
  }
}
