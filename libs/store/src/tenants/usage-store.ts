import { Injectable } from '@nestjs/common';
import type { UsageQuery, UsageRow } from '#core/api/admin';
import type { Page, Usage } from '#core/api/common';
import { escapeName, shardOfTenant, SHARDS, tenantKeys } from '../keys.js';
import { inListOrder, pageUpTo, type Position, rangeOf } from '../lists/slices.js';
import { Store } from '../store.js';

type Grouping = NonNullable<UsageQuery['by']>;
type Field = [user: string, agent: string, model: string, counter: keyof Usage];

const DAY_MS = 24 * 3600 * 1000;
const FIELDS_PER_READ = 2000;
/** No escaped name holds it, and it sorts before all that they do hold. */
const SEPARATOR = ' ';

const dayNumber = (day: string): number => Date.parse(day) / DAY_MS;

/** Reads what lua/lib/budget.lua records. A row's position is its day, then its tenant and name. */
@Injectable()
export class UsageStore {
  constructor(private readonly store: Store) {}

  /** Without `tenant`, every tenant's. */
  async list({ by = 'tenant', tenant, from, to, ...paging }: UsageQuery): Promise<Page<UsageRow>> {
    const { after, count } = rangeOf(paging);
    const lastDay = Math.min(to ? dayNumber(to) : Number.MAX_SAFE_INTEGER, after?.score ?? Infinity);
    const firstOwner = after && { ...after, id: after.id.split(SEPARATOR)[0]! };
    const rows: (Position & { row: UsageRow })[] = [];
    for (const ledger of await this.ledgers(tenant, from ? dayNumber(from) : 0, lastDay, count + 1)) {
      if (rows.length > count) break;
      if (firstOwner && inListOrder(ledger, firstOwner) < 0) continue;
      for (const row of await this.rowsOf(ledger, by)) if (!after || inListOrder(row, after) > 0) rows.push(row);
    }
    const items = rows.slice(0, count).map(({ row }) => row);
    return pageUpTo(items, rows.length > count ? rows[count - 1]! : null);
  }

  /** The days and tenants that have usage. */
  private async ledgers(tenant: string | undefined, from: number, to: number, count: number): Promise<Position[]> {
    const args = { tenant: tenant && escapeName(tenant), from, to, count };
    const shards = tenant ? [shardOfTenant(tenant)] : SHARDS;
    const found = await Promise.all(
      shards.map((shard) => this.store.script<[number, string][]>('lists/read-usage-days', shard, args)),
    );
    return found.flatMap((ledgers) => ledgers.map(([score, id]) => ({ score, id }))).sort(inListOrder);
  }

  private async rowsOf({ score, id }: Position, by: Grouping): Promise<(Position & { row: UsageRow })[]> {
    const tenant = decodeURIComponent(id);
    const day = new Date(score * DAY_MS).toISOString().slice(0, 10);
    const rows = new Map<string, UsageRow>();
    for (const [field, amount] of await this.counters(`${tenantKeys(tenant).head}:usage:${score}`)) {
      const [user, agent, model, counter] = field.split(':') as Field;
      const name = { tenant: id, user, agent, model }[by];
      let row = rows.get(name);
      if (!row) {
        row = { day, tenant, [by]: decodeURIComponent(name), turns: 0, inputTokens: 0, outputTokens: 0 };
        rows.set(name, row);
      }
      row[counter] += amount;
    }
    return [...rows].map(([name, row]) => ({ score, id: id + SEPARATOR + name, row })).sort(inListOrder);
  }

  /** In parts, so that a tenant with very many users does not hold Redis up. A scan may repeat a field. */
  private async counters(key: string): Promise<Map<string, number>> {
    const counters = new Map<string, number>();
    let cursor = '0';
    do {
      const [next, pairs] = await this.store.query((redis) => redis.hscan(key, cursor, 'COUNT', FIELDS_PER_READ));
      for (let i = 0; i < pairs.length; i += 2) counters.set(pairs[i]!, Number(pairs[i + 1]));
      cursor = next;
    } while (cursor !== '0');
    return counters;
  }
}
