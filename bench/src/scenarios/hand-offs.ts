// Mail and flows.
import assert from 'node:assert/strict';
import { range } from '../../../test/support/signals.js';
import { agent, Baton, type Workspace } from '../harness/baton.js';
import type { Lab } from '../harness/lab.js';
import { drive, latency } from '../harness/load.js';
import type { Row } from '../harness/table.js';
import { calling, cpuEach } from './sizes.js';

const team = (name: string, model: string): Workspace => ({
  [`teams/${name}/team.json`]: { description: name, lead: 'lead' },
  [`teams/${name}/agents/lead/agent.json`]: { description: 'Leads.', model },
});

export async function mail(lab: Lab): Promise<Row[]> {
  const workspace = {
    ...agent('sender', 'obedient', { tools: ['Mail'] }),
    ...team('quick', 'double'),
    ...team('busy', 'held'),
  };
  const baton = await Baton.start(lab, { workspace, env: { BATON_DRAIN_SECONDS: '0' } });
  const sending = (times: number, address: string, delivery: string): { agent: string; input: string } => ({
    agent: 'sender',
    input: calling(times, 'Mail', { address, message: '21', delivery }),
  });

  let spaces = 0;
  const load = { count: lab.sized(300), concurrency: 16 };
  const burst = (): Promise<unknown> =>
    baton.run({ ...sending(100, 'quick', 'immediate'), space: `s${spaces++}` }, '100 × delivered');
  await drive(load, burst);
  const { wallMs } = await baton.cost(() => drive(load, burst));
  const askMs = await latency(lab.sized(300), () => baton.run(sending(1, 'quick', 'ask'), '1 × answer 42'));

  // The member never ends its task, so each mail stays in its queue, and its sender's run stays open.
  const send = async (times: number): Promise<void> => {
    const { id } = await baton.begin(sending(times, 'busy', 'queue'));
    for await (const { type } of baton.client.runs.events(id)) if (type === 'work.ended') break;
  };
  const { session } = await baton.begin({ to: 'busy', input: '1' });
  const sends = lab.sized(150);
  const rows: Row[] = [
    { Measure: 'Mails a second, sent and read, 100 to a turn', Value: ((load.count * 100) / wallMs) * 1000 },
    { Measure: 'p50 ms of a run with one ask (3 model calls)', Value: askMs },
  ];
  for (const fills of [0, 93]) {
    for (let fill = 0; fill < fills; fill++) await send(100);
    const cpuMs = await cpuEach(baton, sends, () => send(1));
    const { unread } = await baton.client.sessions.get(session);
    assert.equal(unread, fills * 100 + (fills ? 4 : 2) * sends);
    rows.push({ Measure: `CPU ms of a run that sends one, up to ${unread} waiting`, Value: cpuMs });
  }
  return rows;
}

function chain(length: number): Workspace {
  const nodes = range(length).map((index) => [
    `n${index}`,
    { agent: 'worker', input: '$task', onComplete: index + 1 < length ? `n${index + 1}` : '$return' },
  ]);
  return {
    [`flows/chain-${length}/flow.json`]: { description: 'A chain.', entry: 'n0', nodes: Object.fromEntries(nodes) },
  };
}

const SPREAD: Workspace = {
  'flows/spread/flow.json': {
    description: 'A fan-out.',
    entry: 'plan',
    nodes: {
      plan: {
        agent: 'planner',
        input: '$task',
        outputs: { items: 'array' },
        onComplete: { parallel: { slots: 'items', template: 'each' } },
      },
      each: { agent: 'worker', input: '{{item}}', onComplete: '$return' },
    },
  },
};

export async function flows(lab: Lab): Promise<Row[]> {
  const workspace = {
    ...agent('worker', 'double'),
    ...agent('planner', 'plan'),
    ...chain(5),
    ...chain(500),
    ...SPREAD,
  };
  const baton = await Baton.start(lab, { workspace });
  const cases = [
    ...[5, 500].map((steps) => ({
      title: `A chain of ${steps} nodes`,
      steps,
      flow: `chain-${steps}`,
      input: '21',
      answer: 'answer 42',
    })),
    ...[10, 1000].map((items) => ({
      title: `A fan-out of ${items} items`,
      steps: items + 1,
      flow: 'spread',
      input: String(items),
      answer: range(items)
        .map((item) => `answer ${2 * item}`)
        .join('\n\n'),
    })),
  ];
  const rows: Row[] = [];
  for (const { title, steps, flow, input, answer } of cases) {
    const cpuMs = await cpuEach(baton, lab.sized(3000 / steps), () =>
      baton.run({ flow, input, budget: { turns: steps } }, answer),
    );
    rows.push({ Flow: title, 'CPU ms a step': cpuMs / steps });
  }
  return rows;
}
