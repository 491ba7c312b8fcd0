import { type BatonClient, BatonError, type Mode, type ParamValue, type Session, type StartRun } from '#client/index';
import { nameList, sameName } from '#core/names';

const KINDS = ['agent', 'team', 'flow'] as const;
type Kind = (typeof KINDS)[number];

export type Target = Pick<StartRun, 'agent' | 'to' | 'flow' | 'session'>;

/** What NAME stands for: an agent, a team, `team/agent` or a flow. `agent:`, `team:` or `flow:` settles a tie. */
export async function resolveTarget(client: BatonClient, given: string, mode?: Mode): Promise<Target[]> {
  const prefix = KINDS.find((kind) => given.startsWith(`${kind}:`));
  if (prefix) return [targetOf(prefix, given.slice(prefix.length + 1))];
  if (given.includes('/')) return [{ to: given }];

  const matches = (await usable(client, mode, given)).filter(({ name }) => sameName(name, given));
  if (matches.length > 1) {
    const choices = nameList(matches.map(({ kind }) => `${kind}:${given}`));
    throw new BatonError('ambiguous_name', `More than one thing is named "${given}". Write one of ${choices}.`);
  }
  // The lists leave out what the caller may not use. Only a start can tell that from what is not there.
  return (matches.length > 0 ? matches.map(({ kind }) => kind) : KINDS).map((kind) => targetOf(kind, given));
}

export async function unknownName(client: BatonClient, name: string, mode?: Mode): Promise<BatonError> {
  const known = nameList((await usable(client, mode)).map((each) => each.name));
  const message =
    mode === 'debug'
      ? `No agent, team or flow is named "${name}". The drafts are: ${known}.`
      : `No published agent, team or flow is named "${name}". You can run: ${known}.\n` +
        'Publish a workspace with `baton apply --publish`, or run a draft with --debug.';
  return new BatonError('unknown_target', message, 404);
}

export function namesSession(name: string, { agent, team, address }: Session): boolean {
  return [agent, team, address].some((each) => each !== undefined && sameName(each, name));
}

/** A command line has only text, so each value takes the type that the flow declares for it. */
export async function typedParams(
  client: BatonClient,
  flow: string,
  given: [string, string][],
  mode: Mode = 'release',
): Promise<Record<string, ParamValue>> {
  // Not every user who may run a flow may read it. The gateway checks the values in any case.
  const declared = (await client.flows.get(flow, { mode }).catch(() => undefined))?.params;
  const typed = (name: string, text: string): ParamValue =>
    declared?.[name]?.type !== 'string' && /^(true|false|-?(0|[1-9]\d{0,14}))$/.test(text) ? JSON.parse(text) : text;
  return Object.fromEntries(given.map(([name, text]) => [name, typed(name, text)]));
}

function targetOf(kind: Kind, name: string): Target {
  return { [kind === 'team' ? 'to' : kind]: name };
}

async function usable(
  client: BatonClient,
  mode: Mode = 'release',
  q?: string,
): Promise<{ kind: Kind; name: string }[]> {
  const lists = KINDS.map(async (kind) => {
    const rows = await client.definitions(kind).list({ mode, q, limit: 1000 }).all();
    return rows.map(({ name }) => ({ kind, name }));
  });
  return (await Promise.all(lists)).flat();
}
