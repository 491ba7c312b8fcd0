import { Brain, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MemoryEntry, SpaceQuery } from '#core/api/sessions';
import { useAccount } from '../app/account.js';
import { REFRESH_MS } from '../lib/queries.js';
import { ConfirmButton, DialogButton } from '../ui/dialog-button.js';
import { FormDialog } from '../ui/dialog.js';
import { TextArea, TextField } from '../ui/fields.js';
import { Paged } from '../ui/paged.js';
import { Empty } from '../ui/states.js';
import { actionsColumn, type Column, Excerpt, Table } from '../ui/table.js';

interface MemoryProps {
  team: string;
  instance: SpaceQuery;
}

function EntryDialog({
  team,
  instance,
  entry,
  onClose,
}: MemoryProps & { entry?: MemoryEntry; onClose: () => void }): ReactNode {
  const { memory } = useAccount().client;
  const [key, setKey] = useState(entry?.key ?? '');
  const [value, setValue] = useState(entry?.value ?? '');

  async function save(): Promise<void> {
    const others = entry ? [] : await memory.list(team, instance).all();
    if (others.some((other) => other.key === key))
      throw new Error(`There is already an entry “${key}”. Edit that one, or choose another key.`);
    await memory.write(team, key, value, instance);
  }

  return (
    <FormDialog title={entry ? `Edit ${key}` : 'New entry'} wide submitLabel="Save" onSubmit={save} onClose={onClose}>
      {!entry && <TextField label="Key" required value={key} onChange={setKey} />}
      <TextArea label="Value" rows={10} value={value} onChange={setValue} />
    </FormDialog>
  );
}

export function MemoryTab({ team, instance, picker }: MemoryProps & { picker: ReactNode }): ReactNode {
  const { memory } = useAccount().client;
  const columns: Column<MemoryEntry>[] = [
    { header: 'Key', width: '25%', cell: ({ key }) => <span className="name">{key}</span> },
    { header: 'Value', cell: ({ value }) => <Excerpt text={value} /> },
    actionsColumn(96, (entry) => (
      <>
        <DialogButton compact icon={Pencil} label={`Edit ${entry.key}`}>
          {(close) => <EntryDialog team={team} instance={instance} entry={entry} onClose={close} />}
        </DialogButton>
        <ConfirmButton
          compact
          icon={Trash2}
          label={`Delete ${entry.key}`}
          verb="Delete"
          question={`Delete ${entry.key}?`}
          onConfirm={() => memory.delete(team, entry.key, instance)}
        >
          The team forgets it for good.
        </ConfirmButton>
      </>
    )),
  ];
  const empty = (
    <Empty icon={Brain} title="Nothing remembered yet">
      Members keep here what should outlast a task. You can add to it too.
    </Empty>
  );
  return (
    <>
      <div className="row">
        {picker}
        <DialogButton label="New entry" icon={Plus}>
          {(close) => <EntryDialog team={team} instance={instance} onClose={close} />}
        </DialogButton>
      </div>
      <Paged queryKey={['memory', team, instance]} listing={memory.list(team, instance)} refreshMs={REFRESH_MS}>
        {(entries) => <Table label="Memory" columns={columns} rows={entries} keyOf={({ key }) => key} empty={empty} />}
      </Paged>
    </>
  );
}
