import { CircleAlert, Info, Lock, type LucideIcon, SearchX, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '#core/errors';
import { hasStatus } from '../lib/queries.js';
import type { Tone } from './badge.js';
import { Button } from './button.js';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, tone = 'accent', action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty" data-tone={tone}>
      <Icon />
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function NoMatch({ query }: { query: string }): ReactNode {
  return (
    <Empty icon={SearchX} tone="neutral" title="Nothing matches">
      No name or description holds “{query}”.
    </Empty>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function LoadFailure({ error, retry }: { error: unknown; retry: () => unknown }): ReactNode {
  if (hasStatus(error, 403, 404)) {
    const isMissing = hasStatus(error, 404);
    return (
      <Empty icon={isMissing ? SearchX : Lock} tone="neutral" title={isMissing ? 'Not found' : 'Not allowed'}>
        {messageOf(error)}
      </Empty>
    );
  }
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        tone="bad"
        title="This could not be loaded"
        action={<Button onClick={retry}>Try again</Button>}
      >
        {messageOf(error)}
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or that it is on its way, or why it is not. Data that has come stays if a refresh fails. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <LoadFailure error={query.error} retry={() => query.refetch()} /> : <Loading />;
}

const NOTICE_ICONS = { neutral: Info, accent: Info, warn: TriangleAlert, bad: CircleAlert };

export function Notice({ tone, children }: { tone: keyof typeof NOTICE_ICONS; children: ReactNode }): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: unknown }): ReactNode {
  return error ? <Notice tone="bad">{messageOf(error)}</Notice> : null;
}
