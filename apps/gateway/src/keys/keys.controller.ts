import { Controller, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import type { CreatedKey, Key, Me } from '#core/api/admin';
import type { Page } from '#core/api/common';
import { Access, Caller, type Principal } from '../http/access.js';
import { BodyOf, QueryOf } from '../http/requests.js';
import { KeyQuery, NewKeyFields } from './key-fields.js';
import { KeysService } from './keys.service.js';

@Controller('v1')
export class KeysController {
  constructor(private readonly keys: KeysService) {}

  /** Tells whom the key, or a service key's `Baton-User`, stands for. */
  @Get('me')
  @Access('user')
  me(@Caller() { tenant, user, roles, operator }: Principal): Me {
    return { tenant, user, roles, operator };
  }

  /** Makes a key. This is the only time that it is shown. */
  @Post('keys')
  @Access('admin')
  create(@Caller() caller: Principal, @BodyOf(NewKeyFields) body: NewKeyFields): Promise<CreatedKey> {
    return this.keys.create(caller, body);
  }

  /** Lists a tenant's keys, newest first. */
  @Get('keys')
  @Access('admin')
  list(@Caller() caller: Principal, @QueryOf(KeyQuery) query: KeyQuery): Promise<Page<Key>> {
    return this.keys.list(caller, query);
  }

  /** Deletes a key, and cancels its open runs. */
  @Delete('keys/:id')
  @Access('admin')
  @HttpCode(204)
  delete(@Caller() caller: Principal, @Param('id') id: string): Promise<void> {
    return this.keys.delete(caller, id);
  }
}
