import { Rocket } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { DefinitionKind, DraftView } from '#client/index';
import { sameName } from '#core/names';
import { useAccount } from '../app/account.js';
import { ConfirmButton, DialogButton } from '../ui/dialog-button.js';
import { FormDialog } from '../ui/dialog.js';
import { Section } from '../ui/page.js';
import { Loaded } from '../ui/states.js';
import { announce } from '../ui/toasts.js';
import { Changes } from './changes.js';
import { changesBetween, documentOf } from './documents.js';
import { useDefinition } from './queries.js';
import { ReleaseTable } from './release-table.js';

interface DraftProps {
  kind: DefinitionKind;
  draft: DraftView;
}

function UnpublishedChanges({ kind, draft }: DraftProps): ReactNode {
  const published = useDefinition({ kind, name: draft.name }, 'release', draft.published);
  if (!draft.published) return <Changes changes={changesBetween({}, documentOf(draft))} />;
  if (!draft.changed) return <p className="muted">The draft is the same as the published version.</p>;
  return (
    <Loaded query={published}>
      {(view) => <Changes changes={changesBetween(documentOf(view), documentOf(draft))} />}
    </Loaded>
  );
}

export function PublishButton({ kind, draft, disabled }: DraftProps & { disabled: boolean }): ReactNode {
  const drafts = useAccount().client.definitions(kind);
  async function publish(): Promise<void> {
    const release = await drafts.publish(draft.name, { ifMatch: draft.etag });
    announce(`${draft.name} is published in release ${release.number}.`);
  }
  return (
    <DialogButton
      label="Publish"
      icon={Rocket}
      variant="primary"
      disabled={disabled || (draft.published && !draft.changed)}
    >
      {(close) => (
        <FormDialog title={`Publish ${draft.name}?`} wide submitLabel="Publish" onSubmit={publish} onClose={close}>
          <p className="muted">New Release runs will get these changes. Open runs keep what they started with.</p>
          <UnpublishedChanges kind={kind} draft={draft} />
        </FormDialog>
      )}
    </DialogButton>
  );
}

export function VersionsTab({ kind, draft }: DraftProps): ReactNode {
  const drafts = useAccount().client.definitions(kind);
  const navigate = useNavigate();
  const { name, etag: ifMatch } = draft;

  async function revert(): Promise<void> {
    await drafts.put(name, documentOf(await drafts.get(name, { mode: 'release' })), { ifMatch });
  }

  async function remove(): Promise<void> {
    await drafts.delete(name, { ifMatch });
    await navigate(`/${kind}s`);
  }

  return (
    <>
      <Section title="Unpublished changes" hint="What Debug runs see and Release runs do not.">
        <UnpublishedChanges kind={kind} draft={draft} />
        {draft.published && draft.changed && (
          <div className="row">
            <ConfirmButton label="Revert draft" question={`Revert the draft of ${name}?`} onConfirm={revert}>
              The draft becomes the same as the published version, and these changes are lost.
            </ConfirmButton>
          </div>
        )}
      </Section>
      <Section title="Releases" hint={`Those that changed this ${kind}.`}>
        <ReleaseTable only={(change) => change.kind === kind && sameName(change.name, name)} />
      </Section>
      <Section title="Remove" hint="Open runs keep the definitions that they started with.">
        <div className="row">
          <ConfirmButton
            label="Unpublish"
            disabled={!draft.published}
            question={`Unpublish ${name}?`}
            onConfirm={() => drafts.unpublish(name)}
          >
            New Release runs will no longer see it. The draft stays.
          </ConfirmButton>
          <ConfirmButton label="Delete" variant="danger" question={`Delete ${name}?`} onConfirm={remove}>
            The draft is deleted for good.
          </ConfirmButton>
        </div>
      </Section>
    </>
  );
}
