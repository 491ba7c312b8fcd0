import type { Failure } from './api/common.js';
import { guardOf, type Identity, mayUse, type Permissions } from './access.js';
import type { Agent, Catalog, Named } from './catalog.js';
import type { Definition } from './documents.js';
import { nameList, sameName } from './names.js';
import { type AgentSession, isLasting, type RunSpec, type SessionSpec, type Space, teamOf } from './sessions.js';

export interface Member {
  team: Definition<'team'>;
  agent: Agent;
}

export type Recipient = { member: Member } | { sessionId: string };

export interface Standpoint {
  catalog: Catalog;
  run: RunSpec;
  /** The session that the run was sent to. */
  runSession: string;
  /** The sender's team. */
  team?: string;
}

function memberOf(catalog: Catalog, teamName: string, name?: string): Member | undefined {
  const team = catalog.get('team', teamName);
  const agent = team && catalog.members(team).find(({ ref }) => sameName(ref.name, name ?? team.document.lead));
  return team && agent && { team, agent };
}

/** Reads `team`, which means its lead, or `team/agent`. */
export function findMember(catalog: Catalog, address: string): Member | undefined {
  const slash = address.indexOf('/');
  return slash < 0 ? memberOf(catalog, address) : memberOf(catalog, address.slice(0, slash), address.slice(slash + 1));
}

export function resolveAddress(address: string, { catalog, run, runSession, team }: Standpoint): Recipient | undefined {
  const member = (team && memberOf(catalog, team, address)) || findMember(catalog, address);
  if (member) return { member };
  if (address.startsWith('@')) return { sessionId: address.slice(1) };
  return run.conversation && sameName(address, run.agent) ? { sessionId: runSession } : undefined;
}

/** Whether `@id` may name this session in a run. */
export function isAddressable(session: SessionSpec, { user, mode }: RunSpec): session is AgentSession {
  const takesMail = isLasting(session) || session.role === 'background';
  return takesMail && session.mode === mode && (session.user ?? user) === user;
}

export function unknownAddress(address: string, standpoint: Standpoint, permissions: Permissions): Failure {
  const { catalog, run, team: ownTeam } = standpoint;
  const own = ownTeam === undefined ? undefined : catalog.get('team', ownTeam);
  const teams = usableTeams(catalog, run, permissions);
  const working = [
    ...(own ? catalog.members(own).map(({ ref }) => ref.name) : []),
    ...(run.conversation ? [run.agent] : []),
    ...teams.map(({ name }) => name),
    ...teams.flatMap((team) =>
      team === own ? [] : catalog.members(team).map((agent) => memberAddress({ team, agent })),
    ),
  ];
  return {
    code: 'unknown_address',
    message:
      `No one has the address ${JSON.stringify(address.slice(0, 300))}. These would work: ${nameList(working, 60)}. ` +
      'So would the `from` of a mail, and the `address` of a persistent worker.',
  };
}

function usableTeams(catalog: Catalog, identity: Identity, permissions: Permissions): Definition<'team'>[] {
  return catalog.list('team').filter((team) => mayUse(identity, permissions, team));
}

export function memberAddress({ team, agent }: Member): string {
  return `${team.name}/${agent.ref.name}`;
}

export function addressOf(id: string, session: AgentSession): string {
  return session.role === 'member' ? `${teamOf(session)}/${session.agent.name}` : `@${id}`;
}

/** The instance of a team that a user gets. */
export function teamSpace(team: Definition<'team'>, { user, mode, space }: Space): Space {
  return { user: team.document.shared ? undefined : user, mode, space };
}

export function memberSession({ team, agent }: Member, space: Space): AgentSession {
  return {
    role: 'member',
    agent: { name: agent.ref.name, owner: { kind: 'team', name: team.name } },
    ...teamSpace(team, space),
  };
}

/** What a user must be allowed to use in order to give this session work. Undefined if its agent is not in the catalog. */
export function guardsOf(catalog: Catalog, session: AgentSession): Named[] | undefined {
  const team = teamOf(session);
  const agent = team === undefined ? catalog.agent(session.agent) : memberOf(catalog, team, session.agent.name)?.agent;
  if (!agent) return undefined;
  return team === undefined ? [guardOf(agent.ref)] : [{ kind: 'team', name: team }, guardOf(agent.ref)];
}
