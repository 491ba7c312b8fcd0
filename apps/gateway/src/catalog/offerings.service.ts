import { Inject, Injectable } from '@nestjs/common';
import type { Offered } from '#catalog/references';
import type { Offerings } from '#core/api/admin';
import type { Settings } from '#core/settings';
import type { Environment } from '#service/environment';
import { ENVIRONMENT, SETTINGS } from '#service/tokens';
import { Toolbox } from '#tools/toolbox';
import type { Principal } from '../http/access.js';

/** The names in baton.json that a tenant's definitions may use. Never a URL, a command or a key. */
@Injectable()
export class OfferingsService {
  constructor(
    private readonly toolbox: Toolbox,
    @Inject(SETTINGS) private readonly settings: Settings,
    @Inject(ENVIRONMENT) private readonly environment: Environment,
  ) {}

  offerings({ tenant, head }: Principal): Offerings {
    return {
      models: head.models ?? Object.keys(this.settings.models),
      defaultModel: this.environment.defaultModel ?? null,
      ...this.toolbox.offerings(tenant),
    };
  }

  names({ tenant }: Principal): Offered {
    const { tools, mcpServers } = this.toolbox.offerings(tenant);
    return { tools: tools.map(({ name }) => name), mcpServers };
  }
}
