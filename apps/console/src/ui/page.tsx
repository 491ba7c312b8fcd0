import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

interface PageProps {
  title: string;
  wide?: boolean;
  description?: ReactNode;
  back?: { to: string; label: string };
  badges?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, wide, description, back, badges, actions, children }: PageProps): ReactNode {
  return (
    <div className={wide ? 'page wide' : 'page'}>
      <title>{`${title} · Baton`}</title>
      <header className="page-header">
        <div>
          {back && (
            <Link className="back" to={back.to}>
              <ChevronLeft />
              {back.label}
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badges}
          </div>
          {description && <p>{description}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** A group of fields, with what they are for at its side. */
export function Section({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <section className="section">
      <header>
        <h2>{title}</h2>
        <p>{hint}</p>
      </header>
      <div className="stack">{children}</div>
    </section>
  );
}

export function Labelled({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <section className="stack tight" aria-label={label}>
      <h3>{label}</h3>
      {children}
    </section>
  );
}

/** A fact whose value is undefined is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([label, value]) =>
          value !== undefined && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
