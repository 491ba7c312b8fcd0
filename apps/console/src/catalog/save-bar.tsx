import { type ReactNode, useEffect } from 'react';
import { useBlocker, useParams } from 'react-router';
import type { DefinitionKind } from '#core/documents';
import { Button } from '../ui/button.js';
import { Dialog } from '../ui/dialog.js';
import { ErrorNotice } from '../ui/states.js';
import { Changes } from './changes.js';
import type { Editor } from './use-editor.js';

/** Asks before the user leaves this definition. Its other tabs keep the changes. */
function LeaveGuard(): ReactNode {
  const { name } = useParams();
  const blocker = useBlocker(({ currentLocation, nextLocation }) => {
    const [, section, nextName = ''] = nextLocation.pathname.split('/');
    return section !== currentLocation.pathname.split('/')[1] || decodeURIComponent(nextName) !== name;
  });
  useEffect(() => {
    const ask = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, []);
  if (blocker.state !== 'blocked') return null;
  return (
    <Dialog title="Leave without saving?" onClose={blocker.reset}>
      <p className="muted">Your changes to this draft will be lost.</p>
      <div className="row end">
        <Button onClick={blocker.reset}>Keep editing</Button>
        <Button variant="danger" onClick={blocker.proceed}>
          Leave
        </Button>
      </div>
    </Dialog>
  );
}

function SaveShortcut({ save }: { save: () => void }): ReactNode {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      save();
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [save]);
  return null;
}

export function SaveBar<K extends DefinitionKind>({ editor }: { editor: Editor<K> }): ReactNode {
  const { conflict } = editor;
  if (!editor.dirty) return null;
  return (
    <div className="card save-bar stack tight">
      <ErrorNotice error={editor.sourceError ?? editor.saveError} />
      <div className="row">
        <span className="grow">You have unsaved changes.</span>
        <Button onClick={editor.discard}>Discard</Button>
        <Button variant="primary" busy={editor.saving} disabled={!!editor.sourceError} onClick={editor.save}>
          Save draft
        </Button>
      </div>
      <LeaveGuard />
      <SaveShortcut save={() => editor.saving || editor.sourceError || editor.save()} />
      {conflict && (
        <Dialog title="Someone else changed this draft" wide onClose={conflict.dismiss}>
          <p className="muted">
            You both edited the fields below. Lines marked − are theirs, and lines marked + are yours. Their other
            changes are kept either way.
          </p>
          <Changes changes={conflict.clashes} />
          <div className="row end">
            <Button onClick={conflict.dismiss}>Keep editing</Button>
            <Button onClick={editor.discard}>Discard mine</Button>
            <Button variant="primary" onClick={conflict.overwrite}>
              Save mine
            </Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
