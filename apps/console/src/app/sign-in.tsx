import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.js';
import { TextField } from '../ui/fields.js';
import { ErrorNotice } from '../ui/states.js';
import { openAccount } from './account.js';
import { Brand } from './brand.js';
import { setKey } from './key.js';

export function SignIn(): ReactNode {
  const [typed, setTyped] = useState('');
  const signIn = useMutation({ mutationFn: openAccount, onSuccess: (_account, key) => setKey(key) });
  return (
    <main className="sign-in">
      <form
        className="card stack"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate(typed.trim());
        }}
      >
        <Brand />
        <div>
          <h1>Sign in</h1>
          <p className="muted">
            Open the link that <code>baton dev</code> prints, or paste a key from your admin.
          </p>
        </div>
        <TextField
          label="Key"
          type="password"
          autoComplete="current-password"
          required
          autoFocus
          value={typed}
          onChange={setTyped}
        />
        <ErrorNotice error={signIn.error} />
        <Button type="submit" variant="primary" busy={signIn.isPending}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
