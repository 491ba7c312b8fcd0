import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from './button.js';
import { FormDialog } from './dialog.js';

interface Opener {
  label: string;
  icon?: LucideIcon;
  /** Shows only the icon. */
  compact?: boolean;
  variant?: 'primary' | 'danger';
  disabled?: boolean;
}

export function DialogButton({
  label,
  icon,
  compact,
  children,
  ...rest
}: Opener & { children: (close: () => void) => ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const button = { ...rest, onClick: () => setOpen(true) };
  return (
    <>
      {compact && icon ? (
        <IconButton label={label} icon={icon} {...button} />
      ) : (
        <Button icon={icon} {...button}>
          {label}
        </Button>
      )}
      {open && children(() => setOpen(false))}
    </>
  );
}

interface ConfirmProps extends Opener {
  question: string;
  /** The dialog's button, if it should not repeat `label`. */
  verb?: string;
  onConfirm: () => Promise<unknown>;
  /** What will happen. */
  children: ReactNode;
}

/** A button for what is hard to undo. */
export function ConfirmButton({ question, verb, onConfirm, children, ...opener }: ConfirmProps): ReactNode {
  return (
    <DialogButton {...opener}>
      {(close) => (
        <FormDialog title={question} submitLabel={verb ?? opener.label} danger onSubmit={onConfirm} onClose={close}>
          <p className="muted">{children}</p>
        </FormDialog>
      )}
    </DialogButton>
  );
}
