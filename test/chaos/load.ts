import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isPassing } from '#client/connection';
import { BatonClient } from '#client/index';
import type { Run } from '#core/api/runs';
import { range } from '../support/signals.js';
import type { Stack } from '../support/stack.js';
import { Audit } from './audit.js';
import { castFor } from './cast.js';
import { Random } from './random.js';
import { type Scenario, SCENARIOS } from './scenarios.js';

const STUCK_SECONDS = 300;
const STREAMED_SHARE = 0.2;

/** Clients that start every kind of run, see each to its end as a user would, and tell the audit what to expect. */
export class Load {
  readonly audit = new Audit();
  /** How long each run took, from the first attempt to start it. */
  readonly durationsMs: number[] = [];
  started = 0;
  private readonly clients: BatonClient[] = [];
  private readonly random: Random;
  private readonly scenarios;

  constructor(
    private readonly stack: Stack,
    seed: string,
  ) {
    this.random = new Random(`${seed} load`);
    this.scenarios = new Random(`${seed} scenarios`).deal(SCENARIOS);
  }

  get open() {
    return this.started - this.durationsMs.length;
  }

  async addTenants(count: number) {
    const add = async () => {
      const tenant = await this.stack.tenant(castFor(this.audit, this.random));
      tenant.keepsJournals = false;
      this.clients.push(new BatonClient({ url: this.stack.url, key: tenant.key, retrySeconds: STUCK_SECONDS }));
      return tenant;
    };
    return Promise.all(range(count).map(add));
  }

  /** Each of the clients asks `goesOn` before it starts anything. */
  async run(clients: number, goesOn: () => boolean | Promise<boolean>) {
    const client = async () => {
      while (await goesOn()) await this.play(this.random.pick(this.clients));
    };
    await Promise.all(range(clients).map(client));
  }

  private async play(client: BatonClient) {
    const scenarios = Object.entries(this.scenarios.next().value(String(this.started)));
    await Promise.all(scenarios.map(([label, scenario]) => this.see(client, label, scenario)));
    // Only now, because a task that serves two runs starts its work for the older one.
    this.audit.expect(scenarios.flatMap(([, { facts = [] }]) => facts));
    // Members never expire.
    const { space } = scenarios[0]![1].start;
    const members = space ? await client.sessions.list({ kind: 'member', space }).all() : [];
    for (const { id } of members) await insist(() => client.sessions.delete(id));
  }

  private async see(client: BatonClient, label: string, scenario: Scenario) {
    const [began, signal] = [Date.now(), AbortSignal.timeout(STUCK_SECONDS * 1000)];
    let run: Run | undefined;
    this.started++;
    try {
      run = await client.runs.start({ ...scenario.start, input: `do:${label}` }, { signal });
      const isStreamed = this.random.next() < STREAMED_SHARE;
      const [ended] = await Promise.all([
        this.attend(client, run.id, scenario, signal),
        isStreamed && this.listen(client, run.id, signal),
      ]);
      this.judge(label, scenario, ended);
    } catch (error) {
      this.audit.report(signal.aborted ? 'stuck' : 'lost', `run ${label} (${run?.id}): ${error}`);
    }
    this.durationsMs.push(Date.now() - began);
  }

  private async attend(client: BatonClient, id: string, { cancelAt }: Scenario, signal: AbortSignal) {
    if (cancelAt) {
      await Promise.race([this.audit.until(cancelAt), once(signal, 'abort')]);
      await client.runs.cancel(id, { signal });
    }
    for (;;) {
      const run = await client.runs.wait(id, { signal });
      if (run.status !== 'waiting') return run;
      for (const request of run.requests) {
        const reply =
          request.type === 'question' ? { answer: request.question.replace('do:', 'done:') } : { approved: true };
        await insist(() => client.runs.answer(request, reply, { signal }));
      }
    }
  }

  /** Across any number of lost connections, each stored event has to come once and in order. */
  private async listen(client: BatonClient, id: string, signal: AbortSignal) {
    let [count, last] = [0, ''];
    for await (const event of client.runs.events(id, { signal })) {
      if (!event.id) continue;
      const skipped = Number(event.id) - ++count;
      if (skipped !== 0) return this.audit.report(skipped > 0 ? 'lost' : 'doubled', `event ${count} of ${id}`);
      last = event.type;
    }
    if (last !== 'run.ended') this.audit.report('lost', `the last event of ${id}`);
  }

  private judge(label: string, { ends = {}, turns }: Scenario, run: Run) {
    const { status = 'completed', output = `done:${label}`, code } = ends;
    const hasOutput = typeof output === 'string' ? run.output === output : output.test(run.output ?? '');
    const isRight = run.status === status && (status === 'completed' ? hasOutput : !code || run.error?.code === code);
    const story = `run ${label} (${run.id}) of ${run.target}`;
    if (!isRight) this.audit.report('lost', `${story} was ${run.status}: ${JSON.stringify(run.error ?? run.output)}`);
    else if (turns && run.usage.turns !== turns) {
      this.audit.report(
        run.usage.turns > turns ? 'doubled' : 'lost',
        `${story} counted ${run.usage.turns} turns, not ${turns}`,
      );
    }
  }
}

/** For requests that the client does not repeat. A 404 means that an earlier attempt went through. */
async function insist(request: () => Promise<unknown>) {
  for (;;) {
    try {
      return await request();
    } catch (error: any) {
      if (error.status === 404) return;
      if (!isPassing(error)) throw error;
      await sleep(250);
    }
  }
}
