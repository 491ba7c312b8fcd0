import type { ReactNode } from 'react';
import type { Failure } from '#core/api/common';
import { Notice } from '../ui/states.js';

export function FailureNotice({ status, error }: { status: string; error?: Failure | null }): ReactNode {
  if (!error) return null;
  return (
    <Notice tone={status === 'cancelled' ? 'neutral' : 'bad'}>
      {error.message} <code className="muted">{error.code}</code>
    </Notice>
  );
}
