import type { ReactNode } from 'react';
import { DefinitionPage } from '../catalog/definition-page.js';
import type { Editor } from '../catalog/use-editor.js';
import { TextArea, TextField } from '../ui/fields.js';
import { Section } from '../ui/page.js';

function ContentTab({ editor: { document, update } }: { editor: Editor<'skill'> }): ReactNode {
  return (
    <Section title="Content" hint="Agents see the description, and read the instructions when it fits their task.">
      <TextField label="Description" value={document.description} onChange={(description) => update({ description })} />
      <TextArea
        label="Instructions"
        className="input code"
        rows={20}
        value={document.body}
        onChange={(body) => update({ body })}
      />
    </Section>
  );
}

export function SkillPage(): ReactNode {
  return (
    <DefinitionPage
      kind="skill"
      tabs={(editor) => [{ id: 'content', label: 'Content', content: <ContentTab editor={editor} /> }]}
    />
  );
}
