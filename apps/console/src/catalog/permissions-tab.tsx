import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { namesIn, type Named } from '#core/catalog';
import { useAccount } from '../app/account.js';
import { Button } from '../ui/button.js';
import { SwitchField } from '../ui/controls.js';
import { ListField } from '../ui/list-field.js';
import { Section } from '../ui/page.js';
import { ErrorNotice, Loaded, Notice } from '../ui/states.js';
import { announce } from '../ui/toasts.js';

interface AudienceProps {
  value: string[];
  onChange: (audience: string[]) => void;
}

/** Edits the `user:` and `role:` entries of an audience. */
export function AudienceFields({ value, onChange }: AudienceProps): ReactNode {
  const entries = (prefix: string): AudienceProps => ({
    value: value.filter((entry) => entry.startsWith(prefix)).map((entry) => entry.slice(prefix.length)),
    onChange: (names) =>
      onChange([...value.filter((entry) => !entry.startsWith(prefix)), ...names.map((name) => prefix + name)]),
  });
  return (
    <>
      <SwitchField
        label="Everyone in the tenant"
        value={value.includes('*')}
        onChange={(on) => onChange(on ? ['*', ...value] : value.filter((entry) => entry !== '*'))}
      />
      {!value.includes('*') && (
        <>
          <ListField label="Users" {...entries('user:')} />
          <ListField label="Roles" {...entries('role:')} />
        </>
      )}
    </>
  );
}

function PermissionsForm({ kind, name, saved }: Named & { saved: string[] }): ReactNode {
  const { client, isAdmin } = useAccount();
  const [audience, setAudience] = useState(saved);
  const apply = useMutation({
    mutationFn: () => client.definitions(kind).setPermissions(name, audience),
    onSuccess: () => announce('The permissions are in force.'),
  });
  return (
    <>
      {!isAdmin && <Notice tone="accent">Only an admin can change permissions.</Notice>}
      <fieldset className="stack" disabled={!isAdmin}>
        <AudienceFields value={audience} onChange={setAudience} />
      </fieldset>
      {audience.length === 0 && <p className="muted">With no one listed, only admins may use it.</p>}
      <ErrorNotice error={apply.error} />
      {isAdmin && (
        <div className="row">
          <Button variant="primary" busy={apply.isPending} onClick={() => apply.mutate()}>
            Apply permissions
          </Button>
        </div>
      )}
    </>
  );
}

export function PermissionsTab({ kind, name }: Named): ReactNode {
  const { client } = useAccount();
  const permissions = useQuery({
    queryKey: ['permissions', kind, name],
    queryFn: async () => namesIn((await client.definitions(kind).permissions(name)).use),
  });
  return (
    <Section
      title="Who may use it"
      hint="Checked at every start and hand-off, in both modes. A change needs no publishing."
    >
      <Loaded query={permissions}>
        {(saved) => <PermissionsForm key={saved.join()} kind={kind} name={name} saved={saved} />}
      </Loaded>
    </Section>
  );
}
