import { Injectable } from '@nestjs/common';
import { mayUse } from '#core/access';
import { type Catalog, parseTarget } from '#core/catalog';
import type { Definition } from '#core/documents';
import { BatonError } from '#core/errors';
import type { Principal } from '../http/access.js';
import { CallerCatalog } from '../http/caller-catalog.js';

/** A published agent or flow. `id` is its name, with its kind in front if the name alone would mean another. */
export type Callable = Definition<'agent' | 'flow'> & { id: string };

function withId(catalog: Catalog, definition: Definition<'agent' | 'flow'>): Callable {
  const { kind, name } = definition;
  const isAmbiguous = parseTarget(name).kind !== undefined || (kind === 'flow' && catalog.get('agent', name));
  return { ...definition, id: isAmbiguous ? `${kind}:${name}` : name };
}

@Injectable()
export class Callables {
  constructor(private readonly catalogs: CallerCatalog) {}

  /** Those that the caller may use, agents first. */
  async list(caller: Principal): Promise<Callable[]> {
    const catalog = await this.catalogs.definitions(caller, 'release');
    const permissions = await this.catalogs.permissions(caller);
    return [...catalog.list('agent'), ...catalog.list('flow')]
      .filter((definition) => mayUse(caller, permissions, definition))
      .map((definition) => withId(catalog, definition));
  }

  async find(caller: Principal, id: string): Promise<Callable> {
    const catalog = await this.catalogs.definitions(caller, 'release');
    const target = catalog.target(id);
    const definition = target && catalog.get(target.kind, target.name);
    if (!definition) {
      const message = `There is no published agent or flow ${JSON.stringify(id.slice(0, 300))}.`;
      throw new BatonError('unknown_target', message, 404);
    }
    await this.catalogs.requireUse(caller, [definition]);
    return withId(catalog, definition);
  }
}
