import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import type { DefinitionKind, DraftView } from '#client/index';
import { useAccount } from '../app/account.js';
import { definitionPath, playgroundPath } from '../lib/paths.js';
import { TextArea } from '../ui/fields.js';
import { Page } from '../ui/page.js';
import { Loaded, Notice } from '../ui/states.js';
import { type Tab, Tabs } from '../ui/tabs.js';
import { KINDS } from './kinds.js';
import { PermissionsTab } from './permissions-tab.js';
import { PublishBadge } from './publish-badge.js';
import { PublishButton, VersionsTab } from './publishing.js';
import { useDefaultMode, useDefinition } from './queries.js';
import { SaveBar } from './save-bar.js';
import { type Editor, useEditor } from './use-editor.js';

interface DefinitionPageProps<K extends DefinitionKind> {
  kind: K;
  /** The tabs of this kind. Those that all kinds have follow them. */
  tabs: (editor: Editor<K>) => (Tab | false)[];
}

const backTo = (kind: DefinitionKind): { to: string; label: string } => ({
  to: `/${kind}s`,
  label: KINDS[kind].plural,
});

function Definition<K extends DefinitionKind>({
  kind,
  tabs,
  saved,
}: DefinitionPageProps<K> & { saved: DraftView<K> }): ReactNode {
  const { isEditor } = useAccount();
  const mode = useDefaultMode();
  const editor = useEditor(kind, saved);
  const draft = saved as DraftView;
  const named = { kind, name: saved.name };
  const source = (
    <TextArea
      label="The whole definition"
      className="input code"
      rows={26}
      spellCheck={false}
      value={editor.source}
      onChange={editor.setSource}
    />
  );
  return (
    <Page
      title={saved.name}
      description={draft.description}
      back={backTo(kind)}
      badges={isEditor && <PublishBadge {...draft} />}
      actions={
        <>
          {kind !== 'skill' && (
            <Link className="button" to={playgroundPath(named, mode)}>
              <Play />
              {isEditor ? 'Try in Debug' : 'Open in Playground'}
            </Link>
          )}
          {isEditor && <PublishButton kind={kind} draft={draft} disabled={editor.dirty} />}
        </>
      }
    >
      {isEditor && !!saved.warnings?.length && <Notice tone="warn">{saved.warnings.join('\n')}</Notice>}
      <Tabs
        base={definitionPath(named)}
        tabs={[
          ...tabs(editor),
          isEditor &&
            kind !== 'skill' && { id: 'permissions', label: 'Permissions', content: <PermissionsTab {...named} /> },
          isEditor && { id: 'versions', label: 'Versions', content: <VersionsTab kind={kind} draft={draft} /> },
          isEditor && { id: 'json', label: 'JSON', content: source },
        ]}
      />
      <SaveBar editor={editor} />
    </Page>
  );
}

/** The page of the definition that the route names. */
export function DefinitionPage<K extends DefinitionKind>(props: DefinitionPageProps<K>): ReactNode {
  const { name = '' } = useParams();
  const query = useDefinition({ kind: props.kind, name }, useDefaultMode());
  if (query.data) return <Definition key={name} saved={query.data} {...props} />;
  return (
    <Page title={name} back={backTo(props.kind)}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
