import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'danger' | 'quiet';
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ variant, icon: Icon, busy, disabled, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${variant ?? ''}`} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return <Button className="button quiet square" aria-label={label} title={label} {...rest} />;
}
