import { Activity, Gauge, History, Inbox, LogOut, type LucideIcon, MessagesSquare, SunMoon } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { NavLink, Outlet, useLocation } from 'react-router';
import { isPassing } from '#client/connection';
import { KINDS } from '../catalog/kinds.js';
import { useRequests } from '../requests/use-requests.js';
import { Badge } from '../ui/badge.js';
import { IconButton } from '../ui/button.js';
import { Notice } from '../ui/states.js';
import { useAccount } from './account.js';
import { Brand } from './brand.js';
import { signOut } from './key.js';
import { switchTheme } from './theme.js';

function NavItem({
  to,
  icon: Icon,
  label,
  count,
}: {
  to: string;
  icon: LucideIcon;
  label: string;
  count?: number;
}): ReactNode {
  return (
    <NavLink className="nav-item" to={to}>
      <Icon />
      <span className="grow">{label}</span>
      {count ? <Badge tone="warn">{count}</Badge> : null}
    </NavLink>
  );
}

function Sidebar(): ReactNode {
  const { me, isEditor, isAdmin } = useAccount();
  const requests = useRequests();
  return (
    <div className="sidebar">
      <Brand />
      <nav aria-label="Main">
        <NavItem to="/playground" icon={MessagesSquare} label="Playground" />
        <NavItem to="/runs" icon={Activity} label="Runs" />
        <NavItem to="/inbox" icon={Inbox} label="Inbox" count={requests.data?.length} />
        <hr />
        <NavItem to="/agents" icon={KINDS.agent.icon} label="Agents" />
        <NavItem to="/teams" icon={KINDS.team.icon} label="Teams" />
        <NavItem to="/flows" icon={KINDS.flow.icon} label="Flows" />
        {isEditor && (
          <>
            <NavItem to="/skills" icon={KINDS.skill.icon} label="Skills" />
            <hr />
            <NavItem to="/releases" icon={History} label="Releases" />
          </>
        )}
        {isAdmin && <NavItem to="/operations" icon={Gauge} label="Operations" />}
      </nav>
      <div className="account">
        <div className="grow" title={`Roles: ${me.roles.join(', ') || 'none'}`}>
          <p className="name clip">{me.user}</p>
          <p className="muted small clip">{me.tenant}</p>
        </div>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
        <IconButton icon={LogOut} label="Sign out" onClick={signOut} />
      </div>
    </div>
  );
}

/** Pages keep what they have when a refresh fails, so this says that it may be old. */
function AwayNotice(): ReactNode {
  if (!isPassing(useRequests().error)) return null;
  return (
    <div className="card away">
      <Notice tone="warn">Baton is not answering. What you see may be out of date; trying again.</Notice>
    </div>
  );
}

export function Shell(): ReactNode {
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  useEffect(() => void main.current?.scrollTo(0, 0), [pathname]);
  return (
    <div className="shell">
      <button type="button" className="button skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        <Outlet />
        <AwayNotice />
      </main>
    </div>
  );
}
