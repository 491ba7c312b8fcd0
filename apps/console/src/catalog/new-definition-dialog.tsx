import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import type { DefinitionKind, Draft } from '#client/index';
import { LIMITS } from '#core/limits';
import { useAccount } from '../app/account.js';
import { definitionPath } from '../lib/paths.js';
import { FormDialog } from '../ui/dialog.js';
import { SuggestField, TextField } from '../ui/fields.js';
import { useNames } from './queries.js';

const AGENT_LABELS: Partial<Record<DefinitionKind, string>> = { team: 'Lead agent', flow: 'Agent of the first step' };

function firstDraft(kind: DefinitionKind, description: string, agent: string): Draft {
  if (kind === 'team') return { description, lead: agent };
  if (kind === 'flow')
    return { description, entry: 'start', nodes: { start: { agent, input: '$task', onComplete: '$return' } } };
  return { description };
}

export function NewDefinitionDialog({ kind, onClose }: { kind: DefinitionKind; onClose: () => void }): ReactNode {
  const { client } = useAccount();
  const navigate = useNavigate();
  const agents = useNames('agent');
  const [name, setName] = useState('');
  const [description, setDescription] = useState('');
  const [agent, setAgent] = useState('');
  const agentLabel = AGENT_LABELS[kind];

  async function create(): Promise<void> {
    const created = await client.definitions(kind).create(name.trim(), firstDraft(kind, description, agent));
    await navigate(definitionPath({ kind, name: created.name }));
  }

  return (
    <FormDialog title={`New ${kind}`} submitLabel="Create draft" onSubmit={create} onClose={onClose}>
      <TextField
        label="Name"
        hint="In any script. It cannot be changed later."
        required
        maxLength={LIMITS.nameLength}
        value={name}
        onChange={setName}
      />
      <TextField label="Description" required value={description} onChange={setDescription} />
      {agentLabel && (
        <SuggestField label={agentLabel} required suggestions={agents} value={agent} onChange={setAgent} />
      )}
    </FormDialog>
  );
}
