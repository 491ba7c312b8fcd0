import { type ReactNode, useState } from 'react';
import type { Mode } from '#core/api/common';
import { useAccount } from '../app/account.js';
import { AboutSection } from '../catalog/about-section.js';
import { DefinitionPage } from '../catalog/definition-page.js';
import { OwnAgentsTab } from '../catalog/own-agents-tab.js';
import { useNames } from '../catalog/queries.js';
import type { Editor } from '../catalog/use-editor.js';
import { TargetRuns } from '../runs/target-runs.js';
import { FilterBox, SwitchField } from '../ui/controls.js';
import { SuggestField, TextArea } from '../ui/fields.js';
import { ListField } from '../ui/list-field.js';
import { ModeSwitch } from '../ui/mode.js';
import { Section } from '../ui/page.js';
import { MembersTab } from './members-tab.js';
import { MemoryTab } from './memory-tab.js';

function SettingsTab({ editor }: { editor: Editor<'team'> }): ReactNode {
  const { document, update } = editor;
  const agents = [...new Set([...Object.keys(document.agents ?? {}), ...useNames('agent')])];
  return (
    <>
      <AboutSection editor={editor} />
      <Section title="Roster" hint="Mail to the team goes to its lead.">
        <SuggestField label="Lead" suggestions={agents} value={document.lead} onChange={(lead) => update({ lead })} />
        <ListField
          label="Members"
          suggestions={agents}
          value={document.members ?? []}
          onChange={(members) => update({ members })}
        />
        <SwitchField
          label="Shared"
          hint="all its users get the same members and memory"
          value={document.shared ?? false}
          onChange={(shared) => update({ shared })}
        />
      </Section>
      <Section title="Rules" hint="Every member’s prompt holds them.">
        <TextArea
          label="Rules"
          className="input code"
          rows={10}
          value={document.rules}
          onChange={(rules) => update({ rules })}
        />
      </Section>
    </>
  );
}

export function TeamPage(): ReactNode {
  const { isEditor } = useAccount();
  const [mode, setMode] = useState<Mode>('release');
  const [space, setSpace] = useState('');
  const instance = { mode, space: space || undefined };
  const picker = (
    <>
      {isEditor && <ModeSwitch value={mode} onChange={setMode} />}
      <FilterBox label="Space" value={space} onChange={setSpace} />
      <span className="muted grow">Each mode and space has its own instance of the team.</span>
    </>
  );
  return (
    <DefinitionPage
      kind="team"
      tabs={(editor) => [
        {
          id: 'members',
          label: 'Members',
          content: <MembersTab team={editor.saved} instance={instance} picker={picker} />,
        },
        {
          id: 'memory',
          label: 'Memory',
          content: <MemoryTab team={editor.name} instance={instance} picker={picker} />,
        },
        { id: 'runs', label: 'Runs', content: <TargetRuns target={editor.name} /> },
        isEditor && { id: 'settings', label: 'Settings', content: <SettingsTab editor={editor} /> },
        isEditor && { id: 'agents', label: 'Own agents', content: <OwnAgentsTab kind="team" editor={editor} /> },
      ]}
    />
  );
}
