import { type ReactNode, useState } from 'react';
import type { FlowDocument, FlowNodeDocument } from '#core/documents';
import { describeParams } from '#core/flow/params';
import { useAccount } from '../app/account.js';
import { AboutSection } from '../catalog/about-section.js';
import { DefinitionPage } from '../catalog/definition-page.js';
import { OwnAgentsTab } from '../catalog/own-agents-tab.js';
import type { Editor } from '../catalog/use-editor.js';
import { formatJson } from '../lib/format.js';
import { TargetRuns } from '../runs/target-runs.js';
import { NumberField } from '../ui/fields.js';
import { Facts, Labelled, Section } from '../ui/page.js';
import { Verbatim } from '../ui/verbatim.js';
import { FlowGraph } from './flow-graph.js';

function NodeDetails({ id, node }: { id: string; node: FlowNodeDocument }): ReactNode {
  const { agent, input = '$task', outputs = {}, onError = 'stop', maxRetries, onComplete = '$return' } = node;
  return (
    <section className="card padded stack" aria-label="Selected step">
      <Facts
        facts={{
          Step: id,
          Agent: agent,
          'On error': onError,
          Retries: maxRetries,
          Slots: Object.keys(outputs).join(', ') || undefined,
        }}
      />
      <div className="columns">
        <Labelled label="Input">
          <Verbatim code text={input} />
        </Labelled>
        <Labelled label="Then">
          <Verbatim code text={typeof onComplete === 'string' ? onComplete : formatJson(onComplete)} />
        </Labelled>
      </div>
    </section>
  );
}

function GraphTab({ name, document }: { name: string; document: FlowDocument }): ReactNode {
  const [selected, setSelected] = useState(document.entry);
  const node = document.nodes[selected];
  const params = describeParams(document);
  return (
    <>
      <FlowGraph name={name} document={document} selected={selected} onSelect={setSelected} />
      {node && <NodeDetails id={selected} node={node} />}
      {params && <Facts facts={{ Params: params }} />}
    </>
  );
}

function SettingsTab({ editor }: { editor: Editor<'flow'> }): ReactNode {
  const { document, update } = editor;
  return (
    <>
      <AboutSection editor={editor} />
      <Section title="Limits" hint="Steps and routes are edited on the JSON tab.">
        <div className="columns">
          <NumberField
            label="Times round a loop"
            min={1}
            placeholder="10"
            value={document.maxLoop}
            onChange={(maxLoop) => update({ maxLoop })}
          />
          <NumberField
            label="Branches at a time"
            min={1}
            placeholder="4"
            value={document.maxFanout}
            onChange={(maxFanout) => update({ maxFanout })}
          />
        </div>
      </Section>
    </>
  );
}

export function FlowPage(): ReactNode {
  const { isEditor } = useAccount();
  return (
    <DefinitionPage
      kind="flow"
      tabs={(editor) => [
        // Only what is saved has been checked, and can be drawn.
        isEditor && {
          id: 'graph',
          label: 'Graph',
          content: <GraphTab key={editor.saved.etag} name={editor.name} document={editor.saved} />,
        },
        { id: 'runs', label: 'Runs', content: <TargetRuns target={editor.name} /> },
        isEditor && { id: 'settings', label: 'Settings', content: <SettingsTab editor={editor} /> },
        isEditor && { id: 'agents', label: 'Own agents', content: <OwnAgentsTab kind="flow" editor={editor} /> },
      ]}
    />
  );
}
