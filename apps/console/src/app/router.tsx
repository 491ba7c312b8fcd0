import { Compass, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { createHashRouter, type DataRouter, Navigate, Outlet, useRouteError } from 'react-router';
import { AgentPage } from '../agents/agent-page.js';
import { DefinitionList } from '../catalog/definition-list.js';
import { ReleasesPage } from '../catalog/releases-page.js';
import { FlowPage } from '../flows/flow-page.js';
import { OperationsPage } from '../operations/operations-page.js';
import { PlaygroundPage } from '../playground/playground-page.js';
import { InboxPage } from '../requests/inbox-page.js';
import { RunListPage } from '../runs/run-list-page.js';
import { RunPage } from '../runs/run-page.js';
import { SkillPage } from '../skills/skill-page.js';
import { TeamPage } from '../teams/team-page.js';
import { Empty, LoadFailure } from '../ui/states.js';
import { useAccount } from './account.js';
import { Shell } from './shell.js';

function Needs({ role }: { role: 'editor' | 'admin' }): ReactNode {
  const { isEditor, isAdmin } = useAccount();
  if (role === 'admin' ? isAdmin : isEditor) return <Outlet />;
  return (
    <Empty icon={Lock} tone="neutral" title={`This page needs the ${role} role`}>
      An admin can give you a key that has it.
    </Empty>
  );
}

function PageFailure(): ReactNode {
  return <LoadFailure error={useRouteError()} retry={() => location.reload()} />;
}

const pages = [
  { index: true, element: <Navigate to="/agents" replace /> },
  { path: 'playground', element: <PlaygroundPage /> },
  { path: 'runs', element: <RunListPage /> },
  { path: 'runs/:id', element: <RunPage /> },
  { path: 'inbox', element: <InboxPage /> },
  { path: 'agents', element: <DefinitionList key="agent" kind="agent" /> },
  { path: 'teams', element: <DefinitionList key="team" kind="team" /> },
  { path: 'teams/:name/:tab?', element: <TeamPage /> },
  { path: 'flows', element: <DefinitionList key="flow" kind="flow" /> },
  { path: 'flows/:name/:tab?', element: <FlowPage /> },
  {
    element: <Needs role="editor" />,
    children: [
      { path: 'agents/:name/:tab?', element: <AgentPage /> },
      { path: 'skills', element: <DefinitionList key="skill" kind="skill" /> },
      { path: 'skills/:name/:tab?', element: <SkillPage /> },
      { path: 'releases', element: <ReleasesPage /> },
    ],
  },
  { element: <Needs role="admin" />, children: [{ path: 'operations/:tab?', element: <OperationsPage /> }] },
  { path: '*', element: <Empty icon={Compass} tone="neutral" title="There is no such page" /> },
];

export function createRouter(): DataRouter {
  return createHashRouter([{ element: <Shell />, children: [{ errorElement: <PageFailure />, children: pages }] }]);
}
