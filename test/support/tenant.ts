import { BatonClient } from '#client/index';
import type { RunEvent } from '#core/api/events';
import type { Run, StartRun } from '#core/api/runs';
import type { AgentDocument, Audience, FlowDocument, SkillDocument, TeamDocument } from '#core/documents';
import type { Script, ScriptedCall, ScriptedRequest } from '#models/stand-in';
import { Journal } from './signals.js';
import type { ToolCall } from './tool-relay.js';

type Agents = Record<string, Partial<AgentDocument> & { reply?: Script; use?: Audience }>;
type Owning<Document> = Partial<Omit<Document, 'agents'>> & { agents?: Agents; use?: Audience };

/** An agent's `reply` scripts its model. A team's first agent leads it, and a flow's first node is its entry. */
export interface Workspace {
  agents?: Agents;
  teams?: Record<string, Owning<TeamDocument>>;
  flows?: Record<string, Owning<FlowDocument>>;
  skills?: Record<string, SkillDocument>;
  /** What `lookup`, `save` and `pay` do. By default they give their arguments back. */
  onTool?: (call: ToolCall) => unknown;
}

/** A tenant of a test's own, with a client for its admin. */
export class TestTenant {
  readonly toolCalls = new Journal<ToolCall>();
  private readonly scripts = new Map<string, Script>();
  private readonly journals = new Map<string, Journal<ScriptedRequest>>();
  private onTool: Workspace['onTool'] = ({ args }) => args;
  /** A long load turns this off, or it would hold every request. */
  keepsJournals = true;
  client!: BatonClient;
  /** The admin's. */
  key!: string;

  constructor(
    readonly id: string,
    private readonly operator: BatonClient,
  ) {}

  async open() {
    this.key = await this.keyFor('ada', ['admin']);
    this.client = new BatonClient({ url: this.operator.url, key: this.key });
    return this;
  }

  async keyFor(user: string, roles: string[] = []) {
    return (await this.operator.keys.create({ tenant: this.id, user, roles })).key;
  }

  async as(user: string, roles: string[] = []) {
    return new BatonClient({ url: this.operator.url, key: await this.keyFor(user, roles) });
  }

  /** Scripts a model of this tenant, and gives its name. */
  model(name: string, reply: Script) {
    this.scripts.set(name, reply);
    return `${this.id}/${name}`;
  }

  async define({ agents, teams = {}, flows = {}, skills = {}, onTool }: Workspace, { publish = true } = {}) {
    this.onTool = onTool ?? this.onTool;
    const save = async (kind: 'agent' | 'team' | 'flow' | 'skill', name: string, draft: any) => {
      await this.client.definitions(kind).put(name, draft);
      if (publish) await this.client.definitions(kind).publish(name);
    };
    for (const [name, skill] of Object.entries(skills)) await save('skill', name, skill);
    for (const [name, agent] of Object.entries(this.documentsOf(agents))) await save('agent', name, agent);
    for (const [name, team] of Object.entries(teams)) {
      const [lead, ...members] = Object.keys(team.agents ?? {});
      await save('team', name, { description: name, lead, members, ...team, agents: this.documentsOf(team.agents) });
    }
    for (const [name, flow] of Object.entries(flows)) {
      const entry = Object.keys(flow.nodes ?? {})[0];
      await save('flow', name, { description: name, entry, ...flow, agents: this.documentsOf(flow.agents) });
    }
    return this;
  }

  /** The requests that have reached an agent's model. */
  seen(name: string) {
    if (!this.journals.has(name)) this.journals.set(name, new Journal());
    return this.journals.get(name)!;
  }

  start(body: StartRun) {
    return this.client.runs.start(body);
  }

  /** Until it has ended, or needs the user. */
  wait({ id }: { id: string }) {
    return this.client.runs.wait(id);
  }

  /** Throws unless the run completes. */
  async run(body: StartRun, client = this.client): Promise<Run & { output: string }> {
    const run = await client.run(body);
    if (run.status !== 'completed') throw new Error(`The run did not complete: ${JSON.stringify(run)}`);
    return { ...run, output: run.output ?? '' };
  }

  /** All of them, up to the run's end. */
  async events({ id }: { id: string }) {
    const events: RunEvent[] = [];
    for await (const event of this.client.runs.events(id)) events.push(event);
    return events;
  }

  answerModel(name: string, request: ScriptedRequest) {
    const script = this.scripts.get(name);
    if (!script) throw new Error('No such model is scripted.');
    if (this.keepsJournals) this.seen(name).add(request);
    return script(request);
  }

  answerTool(call: ToolCall) {
    if (this.keepsJournals) this.toolCalls.add(call);
    return this.onTool?.(call);
  }

  private documentsOf(agents: Agents = {}) {
    const documents = Object.entries(agents).map(([name, { reply, ...fields }]) => {
      const model = this.model(name, reply ?? (({ last }) => `${name} did ${last}`));
      return [name, { description: `Is ${name}.`, system: `You are ${name}.`, model, ...fields }] as const;
    });
    return Object.fromEntries(documents);
  }
}

/** A script that makes these calls, and from then on answers with all that has come back. Read it with `heard`. */
export function callThenTell(...calls: ScriptedCall[]): Script {
  return ({ turn, body, received }) => {
    if (turn === 0) return calls;
    const results = body.messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    return JSON.stringify({ results, received });
  };
}

export function heard({ output }: { output?: string | null }): { results: any[]; received: any[] } {
  const { results, received } = JSON.parse(output ?? '');
  return { results: results.map((text: string) => (/^[{[]/.test(text) ? JSON.parse(text) : text)), received };
}

/** A result's error code, or else its status. */
export const outcomeOf = (result: any): string => result.error?.code ?? result.status;
