import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';

export interface Tab {
  id: string;
  label: string;
  content: ReactNode;
}

/** Shows the tab that the route's `:tab` names, or the first. `false` stands for a tab that this user does not get. */
export function Tabs({ base, tabs }: { base: string; tabs: (Tab | false)[] }): ReactNode {
  const { tab: wanted } = useParams();
  const shown = tabs.filter((tab) => tab !== false);
  const current = shown.find(({ id }) => id === wanted) ?? shown[0];
  return (
    <>
      <nav className="tabs" aria-label="Sections">
        {shown.map((tab) => (
          <Link key={tab.id} to={`${base}/${tab.id}`} aria-current={tab === current ? 'page' : undefined}>
            {tab.label}
          </Link>
        ))}
      </nav>
      <div key={current?.id} className="stack">
        {current?.content}
      </div>
    </>
  );
}
