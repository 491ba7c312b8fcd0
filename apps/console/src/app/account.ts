import { createContext, use } from 'react';
import { BatonClient } from '#client/index';
import { hasRole } from '#core/access';
import type { Me } from '#core/api/admin';

export interface Account {
  client: BatonClient;
  me: Me;
  isEditor: boolean;
  isAdmin: boolean;
}

export const AccountContext = createContext<Account | null>(null);

/** Who is signed in. Roles only decide what is shown: the gateway checks every request. */
export function useAccount(): Account {
  return use(AccountContext)!;
}

export async function openAccount(key: string): Promise<Account> {
  // Someone is looking at the page, so a gateway that is away is reported soon.
  const client = new BatonClient({ url: new URL('.', location.href).href, key, retrySeconds: 3 });
  const me = await client.me();
  return { client, me, isEditor: hasRole(me, 'editor'), isAdmin: hasRole(me, 'admin') };
}
