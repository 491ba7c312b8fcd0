import type { ScriptedRequest } from '#models/stand-in';
import { gate } from '../support/signals.js';
import type { ToolCall } from '../support/tool-relay.js';

/** Every prompt, answer and mail of the load holds one of these, and no two hold the same. */
const MARK = /\b(?:do|done|note):[\w-]+/g;

export const marksIn = (text: unknown): string[] => String(text).match(MARK) ?? [];

/** What really ran, as the model server and the tools saw it. It takes nothing on Baton's word. */
export class Audit {
  readonly findings = { lost: new Set<string>(), doubled: new Set<string>(), stuck: new Set<string>() };
  readonly counts = { modelCalls: 0, payments: 0, interrupted: 0, repeatedSaves: 0 };
  onFinding?: (line: string) => void;
  /** Such as `clerk do:7-a`, which says that this reached that agent's model, or `pay 7-a`. */
  private readonly facts = new Set<string>();
  private readonly awaited = new Map<string, () => void>();
  /** For what may be seen again, but only under the same id. */
  private readonly ids = new Map<string, string>();

  sawRequest(agent: string, { body, received, results }: ScriptedRequest) {
    this.counts.modelCalls++;
    const read = body.messages.filter(({ role }) => role === 'user' || role === 'tool');
    const marks = read.flatMap(({ content }) => marksIn(content));
    for (const items of [marks, received.map(({ type, id }) => `${type} ${id}`)]) {
      const twice = items.find((item, index) => items.indexOf(item) !== index);
      if (twice) this.report('doubled', `${agent} read ${twice} twice`);
    }
    for (const [index, mark] of marks.entries()) {
      const first = mark.replace(/-second$/, '-first');
      if (marks.indexOf(first) > index) this.report('lost', `${agent} read ${mark} before ${first}`);
      this.note(`${agent} ${mark}`);
    }
    // The model gives each call a new id, so two ids show that two answers to one turn were both acted on.
    for (const { id, function: made } of body.messages.flatMap((message: any) => message.tool_calls ?? [])) {
      this.expectOneId(`${agent} called ${made.name} ${made.arguments}`, id);
    }
    if (results[0]?.error?.code === 'interrupted') {
      const label = marks.findLast((mark) => mark.startsWith('do:'))!.slice('do:'.length);
      if (this.note(`interrupted pay ${label}`)) this.counts.interrupted++;
    }
  }

  sawTool({ name, args, idempotencyKey }: ToolCall) {
    const fact = `${name} ${args.label}`;
    const isFirst = this.note(fact);
    this.expectOneId(fact, idempotencyKey);
    if (name === 'pay') this.counts.payments++;
    if (isFirst) return;
    if (name === 'pay') this.report('doubled', `${fact} ran twice`);
    else this.counts.repeatedSaves++;
  }

  /** A payment need not have run if its model was told that it was interrupted. */
  expect(facts: string[]) {
    for (const fact of facts) {
      if (!this.facts.has(fact) && !this.facts.has(`interrupted ${fact}`)) this.report('lost', `never seen: ${fact}`);
    }
  }

  report(kind: keyof Audit['findings'], finding: string) {
    if (!this.findings[kind].has(finding)) this.onFinding?.(`${kind}: ${finding}`);
    this.findings[kind].add(finding);
  }

  until(fact: string) {
    const seen = gate();
    if (this.facts.has(fact)) seen.open();
    else this.awaited.set(fact, seen.open);
    return seen;
  }

  /** Gives true the first time. */
  private note(fact: string) {
    if (this.facts.has(fact)) return false;
    this.facts.add(fact);
    this.awaited.get(fact)?.();
    return true;
  }

  private expectOneId(what: string, id: string) {
    if ((this.ids.get(what) ?? id) !== id) this.report('doubled', `${what}, under two ids`);
    this.ids.set(what, id);
  }
}
