import { KeyRound, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { BUILT_IN_ROLES } from '#core/access';
import type { CreatedKey, Key } from '#core/api/admin';
import { useAccount } from '../app/account.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { FilterBox, SelectField } from '../ui/controls.js';
import { ConfirmButton, DialogButton } from '../ui/dialog-button.js';
import { Dialog, FormDialog } from '../ui/dialog.js';
import { TextField } from '../ui/fields.js';
import { ListField } from '../ui/list-field.js';
import { Paged } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { actionsColumn, type Column, Table } from '../ui/table.js';
import { Time } from '../ui/time.js';

const DAY_SECONDS = 86_400;
const LIFETIMES = { '1': 'In 1 day', '30': 'In 30 days', '365': 'In 1 year', never: 'Never' };

function NewKeyDialog({
  onCreated,
  onClose,
}: {
  onCreated: (key: CreatedKey) => void;
  onClose: () => void;
}): ReactNode {
  const { client, me } = useAccount();
  const [user, setUser] = useState('');
  const [tenant, setTenant] = useState(me.tenant);
  const [roles, setRoles] = useState<string[]>([]);
  const [days, setDays] = useState<keyof typeof LIFETIMES>('never');
  const expiresIn = days === 'never' ? undefined : Number(days) * DAY_SECONDS;
  const create = async (): Promise<void> =>
    onCreated(await client.keys.create({ tenant: tenant.trim(), user: user.trim(), roles, expiresIn }));
  return (
    <FormDialog title="New key" submitLabel="Create key" onSubmit={create} onClose={onClose}>
      <TextField label="User" required value={user} onChange={setUser} />
      {me.operator && (
        <TextField label="Tenant" hint="A new name makes a new tenant." required value={tenant} onChange={setTenant} />
      )}
      <ListField
        label="Roles"
        hint="editor, admin, service, or your own. With none, the key can only start runs."
        suggestions={BUILT_IN_ROLES}
        value={roles}
        onChange={setRoles}
      />
      <SelectField label="Expires" options={LIFETIMES} value={days} onChange={setDays} />
    </FormDialog>
  );
}

function CreatedKeyDialog({
  created: { key, user },
  onClose,
}: {
  created: CreatedKey;
  onClose: () => void;
}): ReactNode {
  const { url } = useAccount().client;
  const field = (label: string, value: string): ReactNode => (
    <TextField
      label={label}
      className="input code"
      readOnly
      value={value}
      onChange={() => {}}
      onFocus={(event) => event.target.select()}
    />
  );
  return (
    <Dialog title={`The key for ${user}`} onClose={onClose}>
      <p className="muted">Copy it now. It is not shown again.</p>
      {field('Key', key)}
      {field('Sign-in link', `${url}/#key=${encodeURIComponent(key)}`)}
      <div className="row end">
        <Button variant="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

export function KeysTab(): ReactNode {
  const { client, me } = useAccount();
  const [tenant, setTenant] = useState('');
  const [created, setCreated] = useState<CreatedKey>();
  const columns: (Column<Key> | false)[] = [
    { header: 'User', cell: ({ user }) => <span className="name">{user}</span> },
    me.operator && { header: 'Tenant', cell: (key) => key.tenant },
    {
      header: 'Roles',
      cell: ({ roles }) => (
        <div className="row">{roles.length > 0 ? roles.map((role) => <Badge key={role}>{role}</Badge>) : '–'}</div>
      ),
    },
    { header: 'Id', width: 220, cell: ({ id }) => <code className="id muted">{id}</code> },
    { header: 'Created', width: 120, cell: ({ createdAt }) => <Time value={createdAt} /> },
    { header: 'Expires', width: 120, cell: ({ expiresAt }) => (expiresAt ? <Time value={expiresAt} /> : 'Never') },
    actionsColumn(64, ({ id, user }) => (
      <ConfirmButton
        compact
        icon={Trash2}
        label={`Delete the key of ${user}`}
        verb="Delete"
        question={`Delete this key of ${user}?`}
        onConfirm={() => client.keys.delete(id)}
      >
        It stops working at once, and its open runs are cancelled.
      </ConfirmButton>
    )),
  ];
  const empty = (
    <Empty icon={KeyRound} title="No keys">
      Give each person and each program a key of its own.
    </Empty>
  );
  return (
    <>
      <div className="row">
        {me.operator && <FilterBox label="Tenant" value={tenant} onChange={setTenant} />}
        <span className="muted grow">A key stands for one user, with that user’s roles.</span>
        <DialogButton label="New key" icon={Plus} variant="primary">
          {(close) => <NewKeyDialog onCreated={setCreated} onClose={close} />}
        </DialogButton>
      </div>
      <Paged queryKey={['keys', tenant]} listing={client.keys.list({ tenant: tenant || undefined })}>
        {(keys) => <Table label="Keys" columns={columns} rows={keys} keyOf={({ id }) => id} empty={empty} />}
      </Paged>
      {created && <CreatedKeyDialog created={created} onClose={() => setCreated(undefined)} />}
    </>
  );
}
