import type { ReactNode } from 'react';
import { TextField } from '../ui/fields.js';
import { Section } from '../ui/page.js';

interface About {
  displayName?: string;
  description?: string;
  useWhen?: string;
}

export function AboutSection({
  editor: { document, update },
}: {
  editor: { document: About; update: (fields: About) => void };
}): ReactNode {
  return (
    <Section title="About" hint="Other agents read this to decide what to hand over.">
      <TextField label="Description" value={document.description} onChange={(description) => update({ description })} />
      <div className="columns">
        <TextField
          label="Display name"
          value={document.displayName}
          onChange={(text) => update({ displayName: text || undefined })}
        />
        <TextField
          label="Use when"
          value={document.useWhen}
          onChange={(text) => update({ useWhen: text || undefined })}
        />
      </div>
    </Section>
  );
}
