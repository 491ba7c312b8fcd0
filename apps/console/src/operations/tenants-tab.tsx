import { Building2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import type { Budget, Tenant } from '#client/index';
import { useAccount } from '../app/account.js';
import { formatCount } from '../lib/format.js';
import { REFRESH_MS } from '../lib/queries.js';
import { Badge } from '../ui/badge.js';
import { SwitchField } from '../ui/controls.js';
import { DialogButton } from '../ui/dialog-button.js';
import { FormDialog } from '../ui/dialog.js';
import { NumberField } from '../ui/fields.js';
import { ListField } from '../ui/list-field.js';
import { Paged } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { actionsColumn, type Column, Excerpt, Table } from '../ui/table.js';

function LimitsDialog({
  tenant: { id, openRuns, createdAt, ...saved },
  onClose,
}: {
  tenant: Tenant;
  onClose: () => void;
}): ReactNode {
  const { client } = useAccount();
  const [limits, setLimits] = useState(saved);
  const update = (fields: Partial<typeof saved>): void => setLimits({ ...limits, ...fields });
  const budgetField = (field: keyof Budget, label: string): ReactNode => (
    <NumberField
      label={label}
      min={1}
      placeholder="No limit"
      value={limits.maxBudget?.[field]}
      onChange={(most) => update({ maxBudget: { ...limits.maxBudget, [field]: most } })}
    />
  );
  return (
    <FormDialog
      title={`Limits of ${id}`}
      wide
      submitLabel="Save"
      onSubmit={() => client.tenants.put(id, limits)}
      onClose={onClose}
    >
      <SwitchField
        label="Paused"
        hint="no model call starts"
        value={limits.paused}
        onChange={(paused) => update({ paused })}
      />
      <div className="columns">
        {budgetField('turns', 'Turns a run')}
        {budgetField('tokens', 'Tokens a run')}
        {budgetField('seconds', 'Seconds a run')}
      </div>
      <NumberField
        label="Tokens a day"
        min={0}
        placeholder="No limit"
        value={limits.tokensPerDay ?? undefined}
        onChange={(tokens) => update({ tokensPerDay: tokens ?? null })}
      />
      <ListField
        label="Models"
        hint="With none listed, any model may be used."
        value={limits.models ?? []}
        onChange={(models) => update({ models: models.length > 0 ? models : null })}
      />
    </FormDialog>
  );
}

const COLUMNS: Column<Tenant>[] = [
  { header: 'Tenant', cell: ({ id }) => <span className="name">{id}</span> },
  {
    header: 'State',
    width: 110,
    cell: ({ paused }) => (paused ? <Badge tone="warn">Paused</Badge> : <Badge tone="good">Active</Badge>),
  },
  { header: 'Models', cell: ({ models }) => <Excerpt text={models?.join(', ') ?? 'Any'} /> },
  {
    header: 'Tokens a day',
    width: 140,
    right: true,
    cell: ({ tokensPerDay }) => (tokensPerDay === null ? 'No limit' : formatCount(tokensPerDay)),
  },
  {
    header: 'Open runs',
    width: 120,
    right: true,
    cell: ({ id, openRuns }) => (
      <Link to={`/runs?${new URLSearchParams({ tenant: id })}`}>{formatCount(openRuns)}</Link>
    ),
  },
  actionsColumn(110, (tenant) => (
    <DialogButton label="Limits">{(close) => <LimitsDialog tenant={tenant} onClose={close} />}</DialogButton>
  )),
];

export function TenantsTab(): ReactNode {
  const { client } = useAccount();
  const empty = (
    <Empty icon={Building2} title="No tenants yet">
      A tenant is made with its first key.
    </Empty>
  );
  return (
    <Paged queryKey={['tenants']} listing={client.tenants.list()} refreshMs={REFRESH_MS}>
      {(tenants) => <Table label="Tenants" columns={COLUMNS} rows={tenants} keyOf={({ id }) => id} empty={empty} />}
    </Paged>
  );
}
