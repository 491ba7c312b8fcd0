import { Bot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { AgentDocument } from '#core/documents';
import { Select } from '../ui/controls.js';
import { TextArea, TextField } from '../ui/fields.js';
import { Section } from '../ui/page.js';
import { Empty } from '../ui/states.js';

interface Owner {
  agents?: Record<string, AgentDocument>;
}

interface OwnAgentsProps {
  kind: 'team' | 'flow';
  editor: { document: Owner; update: (fields: Owner) => void };
}

/** The agents that are defined inside a team or a flow. */
export function OwnAgentsTab({ kind, editor: { document, update } }: OwnAgentsProps): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const agents = Object.entries(document.agents ?? {});
  const current = agents.find(([name]) => name === chosen) ?? agents[0];
  if (!current) {
    return (
      <Empty icon={Bot} title="No agents of its own">
        This {kind} uses only standalone agents. To give it one that no one else sees, add “agents” on the JSON tab.
      </Empty>
    );
  }
  const [name, agent] = current;
  const edit = (fields: Partial<AgentDocument>): void =>
    update({ agents: { ...document.agents, [name]: { ...agent, ...fields } } });
  return (
    <Section
      title="Own agents"
      hint={`They are saved and published with the ${kind}. Their other fields are on the JSON tab.`}
    >
      <Select
        label="Agent"
        value={name}
        options={Object.fromEntries(agents.map(([each]) => [each, each]))}
        onChange={setChosen}
      />
      <TextField label="Description" value={agent.description} onChange={(description) => edit({ description })} />
      <TextArea
        label="System prompt"
        className="input code"
        rows={14}
        value={agent.system}
        onChange={(system) => edit({ system })}
      />
    </Section>
  );
}
