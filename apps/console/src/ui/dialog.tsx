import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { Button } from './button.js';
import { ErrorNotice } from './states.js';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The browser keeps the focus inside it, and closes it on Escape. */
export function Dialog({ title, wide, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={wide ? 'card wide' : 'card'} aria-labelledby={titleId} onClose={onClose}>
      <div className="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submitLabel: string;
  danger?: boolean;
  /** The dialog closes when this resolves. If it rejects, the dialog stays, with the error and all that was typed. */
  onSubmit: () => Promise<unknown>;
}

export function FormDialog({ submitLabel, danger, onSubmit, children, ...dialog }: FormDialogProps): ReactNode {
  const submit = useMutation({ mutationFn: onSubmit, onSuccess: dialog.onClose });
  return (
    <Dialog {...dialog}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          submit.mutate();
        }}
      >
        {children}
        <ErrorNotice error={submit.error} />
        <div className="row end">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={submit.isPending}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
