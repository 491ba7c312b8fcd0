import { MessagesSquare, SquarePen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'react-router';
import type { DefinitionSummary, Mode } from '#client/index';
import { definitionKey, type Named } from '#core/catalog';
import { useAccount } from '../app/account.js';
import { KINDS } from '../catalog/kinds.js';
import { useDefaultMode, useDefinitions } from '../catalog/queries.js';
import { definitionPath, playgroundPath } from '../lib/paths.js';
import { matching } from '../lib/search.js';
import { SearchBox } from '../ui/controls.js';
import { ModeSwitch } from '../ui/mode.js';
import { Empty, Loaded } from '../ui/states.js';
import { Chat } from './chat.js';
import { Conversations } from './conversations.js';

const MOST_LISTED = 50;

function TargetList({
  targets,
  current,
  mode,
}: {
  targets: DefinitionSummary[];
  current?: Named;
  mode: Mode;
}): ReactNode {
  const [query, setQuery] = useState('');
  const byKind = Map.groupBy(matching(targets, query), ({ kind }) => kind);
  return (
    <div className="targets">
      <h1>Playground</h1>
      <SearchBox label="Search" value={query} onChange={setQuery} />
      <nav className="pick-list" aria-label="Who to talk to">
        {byKind.size === 0 && query && <p className="muted small">Nothing matches.</p>}
        {[...byKind].flatMap(([kind, rows]) => {
          const { plural, icon: Icon } = KINDS[kind];
          return [
            <h3 key={kind}>{plural}</h3>,
            ...rows.slice(0, MOST_LISTED).map((row) => (
              <Link
                key={definitionKey(row)}
                to={playgroundPath(row, mode)}
                title={row.description}
                aria-current={row === current}
              >
                <Icon className="muted" />
                <span className="clip">{row.name}</span>
              </Link>
            )),
            rows.length > MOST_LISTED && (
              <p key={`more ${kind}s`} className="muted small">
                Search to find {rows.length - MOST_LISTED} more.
              </p>
            ),
          ];
        })}
      </nav>
    </div>
  );
}

function Stage({ target, mode }: { target: DefinitionSummary; mode: Mode }): ReactNode {
  const { isEditor } = useAccount();
  const [search, setSearch] = useSearchParams();
  const location = useLocation();
  const { kind, name } = target;
  // Every visit is a new chat, but for the one that only puts the chat's own session into the address.
  const chatKey = (location.state as { chatKey?: string } | null)?.chatKey ?? location.key;
  const onSession = (session: string): void =>
    setSearch({ kind, name, mode, session }, { replace: true, state: { chatKey } });
  return (
    <>
      <header className="row">
        <h2 className="clip">
          {isEditor ? (
            <Link className="name" to={definitionPath(target)}>
              {name}
            </Link>
          ) : (
            name
          )}
        </h2>
        {isEditor && <ModeSwitch value={mode} onChange={(next) => setSearch({ kind, name, mode: next })} />}
        <span className="muted small grow clip">
          {isEditor && (mode === 'debug' ? 'Uses the drafts' : 'Uses what is published')}
        </span>
        {kind === 'agent' && (
          <>
            <Conversations agent={name} mode={mode} />
            <Link className="button" to={playgroundPath(target, mode)}>
              <SquarePen />
              New chat
            </Link>
          </>
        )}
      </header>
      {mode === 'release' && !target.published ? (
        <Empty icon={KINDS[kind].icon} tone="neutral" title={`${name} is not published`}>
          Try it in Debug, or <Link to={definitionPath(target)}>publish it</Link>.
        </Empty>
      ) : (
        <Chat
          key={[chatKey, definitionKey(target), mode].join()}
          target={target}
          mode={mode}
          session={search.get('session') ?? undefined}
          onSession={onSession}
        />
      )}
    </>
  );
}

export function PlaygroundPage(): ReactNode {
  const [search] = useSearchParams();
  const defaultMode = useDefaultMode();
  const mode = search.get('mode') === 'release' ? 'release' : defaultMode;
  const lists = [
    useDefinitions('agent', defaultMode),
    useDefinitions('team', defaultMode),
    useDefinitions('flow', defaultMode),
  ];
  const all = lists.find(({ data }) => !data) ?? { ...lists[0]!, data: lists.flatMap(({ data }) => data!) };
  const name = search.get('name');
  const wanted = definitionKey({ kind: (search.get('kind') ?? 'agent') as Named['kind'], name: name ?? 'Nebula' });
  return (
    <Loaded query={all}>
      {(targets) => {
        const target =
          targets.find((each) => definitionKey(each) === wanted) ?? (name === null ? targets[0] : undefined);
        return (
          <div className="playground">
            <title>Playground · Baton</title>
            <TargetList targets={targets} current={target} mode={mode} />
            <div className="chat">
              {target ? (
                <Stage target={target} mode={mode} />
              ) : (
                <Empty icon={MessagesSquare} title={name === null ? 'No one to talk to yet' : `There is no ${name}`}>
                  The agents, teams and flows that you may use are listed here once they exist.
                </Empty>
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
