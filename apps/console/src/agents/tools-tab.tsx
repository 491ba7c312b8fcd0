import type { ReactNode } from 'react';
import { namesIn } from '#core/catalog';
import { AudienceFields } from '../catalog/permissions-tab.js';
import { useDefinitions, useOfferings } from '../catalog/queries.js';
import type { Editor } from '../catalog/use-editor.js';
import { ListField } from '../ui/list-field.js';
import { Labelled, Section } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { Checklist, type Choice } from './checklist.js';

const BUILT_IN_TOOLS: Choice[] = [
  { name: 'AskUser', description: 'Asks the user a question and waits for the answer.' },
  { name: 'Mail', description: 'Writes to teams, their members and persistent workers.' },
];

const unlessEmpty = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);

export function ToolsTab({ editor: { document, update } }: { editor: Editor<'agent'> }): ReactNode {
  const flows = useDefinitions('flow');
  return (
    <Loaded query={useOfferings()}>
      {({ tools, mcpServers }) => (
        <>
          <Section title="Tools" hint="Built in, or from the operator’s tool modules.">
            <Checklist
              noun="tools"
              choices={[...BUILT_IN_TOOLS, ...tools]}
              value={document.tools}
              onChange={(value) => update({ tools: value })}
            />
          </Section>
          <Section title="MCP servers" hint="The operator lists them in baton.json.">
            <Checklist
              noun="MCP servers"
              choices={mcpServers.map((name) => ({ name }))}
              value={document.mcpServers}
              onChange={(value) => update({ mcpServers: value })}
            />
          </Section>
          <Section title="Flows" hint="Those that it may start in the background.">
            <Loaded query={flows}>
              {(choices) => (
                <Checklist
                  noun="flows"
                  choices={choices}
                  value={document.flows}
                  onChange={(value) => update({ flows: value })}
                />
              )}
            </Loaded>
          </Section>
          <Section title="Approvals" hint="Each call to these tools waits for a person.">
            <ListField
              label="Tools that need approval"
              suggestions={tools.map(({ name }) => name)}
              value={namesIn(document.approve)}
              onChange={(names) => update({ approve: unlessEmpty(names) })}
            />
            {namesIn(document.approve).length > 0 && (
              <Labelled label="Who may approve. With no one listed, the run’s user does.">
                <AudienceFields
                  value={namesIn(document.approvers)}
                  onChange={(names) => update({ approvers: unlessEmpty(names) })}
                />
              </Labelled>
            )}
          </Section>
        </>
      )}
    </Loaded>
  );
}

export function SkillsTab({ editor: { document, update } }: { editor: Editor<'agent'> }): ReactNode {
  return (
    <Section
      title="Skills"
      hint="The prompt holds only their names and descriptions. The agent reads the rest when it needs it."
    >
      <Loaded query={useDefinitions('skill')}>
        {(choices) => (
          <Checklist
            noun="skills"
            choices={choices}
            value={document.skills}
            onChange={(skills) => update({ skills })}
          />
        )}
      </Loaded>
    </Section>
  );
}
