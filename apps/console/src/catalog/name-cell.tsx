import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Named } from '#core/catalog';
import { KINDS } from './kinds.js';

interface NameCellProps extends Named {
  displayName?: string;
  to: string;
  children?: ReactNode;
}

export function NameCell({ kind, name, displayName, to, children }: NameCellProps): ReactNode {
  const { icon: Icon } = KINDS[kind];
  return (
    <div className="name-cell">
      <Icon />
      <div className="row grow">
        <Link className="name" to={to}>
          {name}
        </Link>
        {displayName && displayName !== name && <span className="muted small">{displayName}</span>}
        {children}
      </div>
    </div>
  );
}
