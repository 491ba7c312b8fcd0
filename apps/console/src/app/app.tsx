import { QueryClientProvider, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { type DataRouter, RouterProvider } from 'react-router';
import { createQueryClient, hasStatus } from '../lib/queries.js';
import { Loaded } from '../ui/states.js';
import { announceFailure, Toasts } from '../ui/toasts.js';
import { AccountContext, openAccount } from './account.js';
import { currentKey, setKey } from './key.js';
import { SignIn } from './sign-in.js';

interface Props {
  router: DataRouter;
  accessKey: string | null;
}

function onKeyRefused(): void {
  if (currentKey.get() !== null)
    announceFailure('You are signed out.', 'The key is wrong, has expired or was deleted.');
  setKey(null);
}

function SignedIn({ router, accessKey }: Props & { accessKey: string }): ReactNode {
  const account = useQuery({ queryKey: ['account'], queryFn: () => openAccount(accessKey), staleTime: 'static' });
  if (hasStatus(account.error, 401)) return null;
  return (
    <Loaded query={account}>
      {(value) => (
        <AccountContext value={value}>
          <RouterProvider router={router} />
        </AccountContext>
      )}
    </Loaded>
  );
}

/** Each key gets a cache of its own, so that nothing of one user is shown to the next. */
function KeyScope({ router, accessKey }: Props): ReactNode {
  const [queries] = useState(() => createQueryClient(onKeyRefused));
  return (
    <QueryClientProvider client={queries}>
      {accessKey === null ? <SignIn /> : <SignedIn router={router} accessKey={accessKey} />}
    </QueryClientProvider>
  );
}

export function App({ router }: Pick<Props, 'router'>): ReactNode {
  const key = useSyncExternalStore(currentKey.subscribe, currentKey.get);
  return (
    <>
      <KeyScope key={key} router={router} accessKey={key} />
      <Toasts />
    </>
  );
}
