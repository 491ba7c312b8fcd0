import { Injectable } from '@nestjs/common';
import type { Page, PageQuery } from '#core/api/common';
import type { MemoryEntry } from '#core/api/sessions';
import { DEFAULT_PAGE_SIZE } from '#core/limits';
import { escapeName, shardOfTenant } from '../keys.js';
import { PAGE_BYTES } from '../lists/slices.js';
import { Store } from '../store.js';
import { json } from './records.js';

/** The memory of one instance of a team. */
export interface MemoryRef {
  tenant: string;
  born: string;
  scope: string;
}

type Found<T> = ({ status: 'completed' } & T) | { status: 'failed' };

const entriesOf = (reads: Found<MemoryEntry>[]): MemoryEntry[] =>
  reads.flatMap((read) => (read.status === 'completed' ? { key: read.key, value: read.value } : []));

@Injectable()
export class MemoryStore {
  constructor(private readonly store: Store) {}

  /** In order of keys. The cursor is the last key, in an encoding that keeps even broken Unicode. */
  async list(memory: MemoryRef, { cursor = '', limit = DEFAULT_PAGE_SIZE }: PageQuery): Promise<Page<MemoryEntry>> {
    const after = Buffer.from(cursor, 'base64url').toString('utf16le');
    const { keys: all } = await this.script<{ keys: string[] }>('use-memory', memory, { action: 'list' });
    const ahead = all.filter((key) => key > after).sort();
    const keys = ahead.slice(0, limit).map(json);
    const reads = await this.script<Found<MemoryEntry>[]>('lists/read-memory', memory, { keys, bytes: PAGE_BYTES });
    const last = reads.length < ahead.length && ahead[reads.length - 1];
    return { items: entriesOf(reads), ...(last && { next: Buffer.from(last, 'utf16le').toString('base64url') }) };
  }

  async read(memory: MemoryRef, key: string): Promise<MemoryEntry | undefined> {
    return entriesOf([await this.script('use-memory', memory, { action: 'read', key: json(key) })])[0];
  }

  /** False if the tenant has gone. */
  write(memory: MemoryRef, { key, value }: MemoryEntry): Promise<boolean> {
    return this.script('write-memory', memory, { key: json(key), value: json(value) });
  }

  /** False if nothing is stored under the key. */
  async delete(memory: MemoryRef, key: string): Promise<boolean> {
    const { status } = await this.script<Found<object>>('use-memory', memory, { action: 'delete', key: json(key) });
    return status === 'completed';
  }

  private script<T>(name: string, { tenant, ...memory }: MemoryRef, args: object): Promise<T> {
    return this.store.script(name, shardOfTenant(tenant), { tenant: escapeName(tenant), ...memory, ...args });
  }
}
