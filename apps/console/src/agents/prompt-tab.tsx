import type { ReactNode } from 'react';
import { isRoot } from '#core/catalog';
import { AboutSection } from '../catalog/about-section.js';
import { useOfferings } from '../catalog/queries.js';
import type { Editor } from '../catalog/use-editor.js';
import { SwitchField } from '../ui/controls.js';
import { NumberField, SuggestField, TextArea } from '../ui/fields.js';
import { ListField } from '../ui/list-field.js';
import { Section } from '../ui/page.js';

function ModelSection({ editor: { document, update } }: { editor: Editor<'agent'> }): ReactNode {
  const { models = [], defaultModel } = useOfferings().data ?? {};
  const { preferred = '', fallbacks = [] } =
    typeof document.model === 'object' ? document.model : { preferred: document.model };
  const setModel = (first: string, others: string[]): void =>
    update({ model: others.length > 0 ? { preferred: first, fallbacks: others } : first || undefined });
  return (
    <Section title="Model" hint="Fallbacks are tried in order when it keeps failing.">
      <div className="columns">
        <SuggestField
          label="Model"
          placeholder={defaultModel ? `${defaultModel} (default)` : undefined}
          suggestions={models}
          value={preferred}
          onChange={(model) => setModel(model, fallbacks)}
        />
        <ListField
          label="Fallbacks"
          suggestions={models}
          value={fallbacks}
          onChange={(others) => setModel(preferred || (defaultModel ?? ''), others)}
        />
      </div>
    </Section>
  );
}

export function PromptTab({ editor }: { editor: Editor<'agent'> }): ReactNode {
  const { name, document, update } = editor;
  return (
    <>
      <AboutSection editor={editor} />
      <Section title="Prompt" hint="The agent’s standing instructions, in Markdown.">
        <TextArea
          label="System prompt"
          className="input code"
          rows={12}
          value={document.system}
          onChange={(system) => update({ system })}
        />
      </Section>
      <ModelSection editor={editor} />
      <Section title="Hand-offs" hint="How it gives work to its Agent Team.">
        <SwitchField
          label="Root agent"
          hint="delegates in the background and sends mail"
          value={isRoot({ ref: { name }, document })}
          onChange={(root) => update({ root })}
        />
        <NumberField
          label="Delegation timeout, in seconds"
          className="input fit"
          min={1}
          placeholder="300"
          value={document.delegateTimeoutSeconds}
          onChange={(delegateTimeoutSeconds) => update({ delegateTimeoutSeconds })}
        />
      </Section>
    </>
  );
}
