import type { FlowDocument, FlowNodeDocument, Route } from '#core/documents';
import { advanceFlow, type FlowState, startFlow } from '#core/flow/advance';
import type { FlowCommand, StepEnd, StepReport } from '#core/flow/types';

export type Start = Extract<FlowCommand, { type: 'start' }>;
export type Outcome = Partial<StepReport> | Error;

export const node = (input: string, onComplete: Route, more: Partial<FlowNodeDocument> = {}): FlowNodeDocument => ({
  agent: 'echo',
  input,
  onComplete,
  ...more,
});

/** The first node is the entry. */
export const flow = (nodes: FlowDocument['nodes'], more: Partial<FlowDocument> = {}): FlowDocument => ({
  entry: Object.keys(nodes)[0] ?? '',
  nodes,
  ...more,
});

export const each = (template: string, onFail?: 'collect'): Route => ({
  parallel: { slots: 'items', template },
  onFail,
});

export const on = (id: string, cases: Record<string, Route>, fallback?: Route): Route => ({
  switch: `$${id}.verdict`,
  cases,
  default: fallback,
});

export const items = (...list: string[]): Outcome => ({ slots: { items: list } });

/** Runs a flow with no agents: a step's output is its input, unless the test says otherwise. */
export class Simulation {
  readonly commands: FlowCommand[] = [];
  readonly ends: StepEnd[] = [];
  readonly started: Start[] = [];
  open: Start[] = [];
  mostOpen = 0;
  output?: string;
  error?: { code: string; message: string };
  private readonly state: FlowState;

  constructor(document: FlowDocument, task = 'task', params = {}) {
    const { state, commands } = startFlow(document, task, params);
    this.state = state;
    this.apply(commands);
  }

  /** The open steps, as `node` or `node#item`. */
  get running(): string[] {
    return this.open.map((start) => (start.item ? `${start.node}#${start.item}` : start.node));
  }

  inputsOf(id: string): string[] {
    return this.started.filter((start) => start.node === id).map((start) => start.input);
  }

  finish(name: string, outcome: Outcome = {}): this {
    const start = this.open[this.running.indexOf(name)];
    if (!start) throw new Error(`${name} is not running, but: ${this.running.join(', ')}`);
    return this.end(start, outcome);
  }

  /** Finishes steps until the flow ends. `pick` chooses among the open ones. */
  run(reply: (start: Start) => Outcome | undefined = () => ({}), pick = (_count: number) => 0): this {
    while (this.open.length > 0) {
      if (this.started.length > 100_000) throw new Error('The flow does not end');
      const start = this.open[pick(this.open.length)]!;
      this.end(start, reply(start) ?? {});
    }
    return this;
  }

  advance(end: StepEnd): FlowCommand[] {
    this.ends.push(end);
    const commands = advanceFlow(this.state, end);
    this.apply(commands);
    return commands;
  }

  private end({ step, input }: Start, outcome: Outcome): this {
    this.open = this.open.filter((start) => start.step !== step);
    if (outcome instanceof Error) this.advance({ step, error: { code: 'model_error', message: outcome.message } });
    else this.advance({ step, report: { output: input, ...outcome } });
    return this;
  }

  private apply(commands: FlowCommand[]): void {
    for (const command of commands) {
      this.commands.push(command);
      if (command.type === 'start') {
        this.started.push(command);
        this.mostOpen = Math.max(this.mostOpen, this.open.push(command));
      } else if (command.type === 'stop') {
        this.open = this.open.filter((start) => start.step !== command.step);
      } else {
        this.open = [];
        if (command.type === 'return') this.output = command.output;
        else this.error = command.error;
      }
    }
  }
}
