import { setTimeout as sleep } from 'node:timers/promises';
import { emptyQueues, fillRedis } from '../support/faults.js';
import type { Stack } from '../support/stack.js';
import { Random } from './random.js';

const LOST_REPLY_SHARE = 0.05;

interface Blow {
  stack: Stack;
  random: Random;
  /** For a fault that hits one service. */
  service: string;
  /** Waits for as long as the fault is to last. */
  lasting(): Promise<void>;
}

/** One fault of each layer may be under way at a time. It resolves when it has been repaired. */
interface Fault {
  name: string;
  layers: ('service' | 'redis' | 'wire')[];
  strike(blow: Blow): Promise<unknown>;
}

const replace =
  (signal: NodeJS.Signals) =>
  async ({ stack, service }: Blow) => {
    await stack.process(service).kill(signal);
    await stack.serve(service);
  };

async function freeze({ stack, random, lasting }: Blow, name: string) {
  const child = random.pick(stack.processes(name));
  child.freeze();
  await lasting();
  child.thaw();
}

const KILL: Fault = { name: 'service killed', layers: ['service'], strike: replace('SIGKILL') };
const FREEZE: Fault = { name: 'service frozen', layers: ['service'], strike: (blow) => freeze(blow, blow.service) };

export const FAULTS: Fault[] = [
  KILL,
  KILL,
  KILL,
  FREEZE,
  FREEZE,
  { name: 'service drained', layers: ['service'], strike: replace('SIGTERM') },
  { name: 'Redis frozen', layers: ['redis'], strike: (blow) => freeze(blow, 'redis') },
  { name: 'queues emptied', layers: ['redis'], strike: ({ stack }) => emptyQueues(stack) },
  { name: 'connections silent', layers: ['wire'], strike: async ({ stack }) => stack.wire.silence() },
  {
    name: 'Redis killed',
    layers: ['redis'],
    async strike({ stack, random, lasting }) {
      await random.pick(stack.processes('redis')).kill();
      await lasting();
      await stack.startRedis();
    },
  },
  {
    name: 'Redis full',
    layers: ['redis'],
    async strike({ stack, lasting }) {
      await fillRedis(stack, 2);
      await lasting();
      await fillRedis(stack, 0);
    },
  },
  {
    name: 'connections cut',
    layers: ['wire'],
    async strike({ stack, lasting }) {
      stack.wire.cut();
      await lasting();
      stack.wire.mend();
    },
  },
  {
    name: 'replies lost',
    layers: ['wire'],
    async strike({ stack, random, lasting }) {
      stack.wire.losesReplyTo = (request) => /evalsha/i.test(request) && random.next() < LOST_REPLY_SHARE;
      await lasting();
      stack.wire.losesReplyTo = undefined;
    },
  },
  {
    name: 'everything killed',
    layers: ['service', 'redis'],
    async strike({ stack }) {
      const victims = stack.processes().filter(({ name }) => name !== 'sentinel');
      await Promise.all(victims.map((child) => child.kill()));
      await Promise.all([stack.startRedis(), ...victims.map(({ name }) => name !== 'redis' && stack.serve(name))]);
    },
  },
];

/** Deals faults in an order that the seed fixes. */
export class Saboteur {
  readonly dealt: Record<string, number> = {};
  private readonly repairs = new Map<string, Promise<unknown>>();
  private readonly random: Random;
  private readonly faults;

  constructor(
    private readonly stack: Stack,
    private readonly services: string[],
    private readonly longestMs: number,
    seed: string,
  ) {
    this.random = new Random(`${seed} faults`);
    this.faults = this.random.deal(FAULTS);
  }

  /** Waits until the next fault is possible. Gives a function that begins it, and says what it was. */
  async prepare() {
    const { name, layers, strike } = this.faults.next().value;
    const [service, ms] = [this.random.pick(this.services), this.random.below(this.longestMs)];
    const random = new Random(String(this.random.next()));
    await Promise.all(layers.map((layer) => this.repairs.get(layer)));
    return () => {
      const repair = strike({ stack: this.stack, random, service, lasting: () => sleep(ms) });
      for (const layer of layers) this.repairs.set(layer, repair);
      this.dealt[name] = (this.dealt[name] ?? 0) + 1;
      return name.replace('service', service);
    };
  }

  async repaired() {
    await Promise.all(this.repairs.values());
  }
}
