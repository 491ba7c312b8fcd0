import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleX,
  Clock,
  Hand,
  LoaderCircle,
  type LucideIcon,
  TimerOff,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Piece, RunStatus } from '#core/api/runs';
import type { Session } from '#core/api/sessions';
import { Badge, type Tone } from './badge.js';

export type Status = RunStatus | Piece['status'] | Session['state'];

export const STATUSES: Record<Status, { label: string; tone: Tone; icon: LucideIcon }> = {
  idle: { label: 'Idle', tone: 'neutral', icon: CircleDashed },
  queued: { label: 'Queued', tone: 'neutral', icon: Clock },
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  waiting: { label: 'Waiting', tone: 'warn', icon: Hand },
  completed: { label: 'Completed', tone: 'good', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  timeout: { label: 'Timed out', tone: 'bad', icon: TimerOff },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export function StatusIcon({ status }: { status: Status }): ReactNode {
  const { label, tone, icon: Icon } = STATUSES[status];
  return (
    <Icon role="img" aria-label={label} data-tone={tone} className={status === 'running' ? 'toned spin' : 'toned'} />
  );
}

export function StatusBadge({ status }: { status: Status }): ReactNode {
  const { label, tone, icon: Icon } = STATUSES[status];
  return (
    <Badge tone={tone}>
      <Icon className={status === 'running' ? 'spin' : undefined} />
      {label}
    </Badge>
  );
}
