import type { ReactNode } from 'react';
import { DefinitionPage } from '../catalog/definition-page.js';
import { AgentTeamTab } from './agent-team-tab.js';
import { PromptTab } from './prompt-tab.js';
import { SkillsTab, ToolsTab } from './tools-tab.js';

export function AgentPage(): ReactNode {
  return (
    <DefinitionPage
      kind="agent"
      tabs={(editor) => [
        { id: 'prompt', label: 'Prompt and model', content: <PromptTab editor={editor} /> },
        { id: 'tools', label: 'Tools', content: <ToolsTab editor={editor} /> },
        { id: 'skills', label: 'Skills', content: <SkillsTab editor={editor} /> },
        { id: 'team', label: 'Agent Team', content: <AgentTeamTab editor={editor} /> },
      ]}
    />
  );
}
